"""Seats played by a coding agent on `PATH`, on the user's own login."""
