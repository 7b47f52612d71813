"""Personas talk in a channel, and take their disagreements to crux rooms."""
