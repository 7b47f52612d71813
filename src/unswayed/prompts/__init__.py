"""The prompt builder, and the overlays for small models."""
