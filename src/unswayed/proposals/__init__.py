"""Sealed opinions, a reveal, a few rounds, and a person when that is not enough."""
