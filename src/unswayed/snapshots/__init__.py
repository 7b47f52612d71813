"""A repository's tracked files at one revision, for seats to read."""
