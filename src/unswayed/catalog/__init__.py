"""Strategies, personas and packs: system entries in files, and custom ones in rows."""
