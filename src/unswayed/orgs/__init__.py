"""Organisations, agents, keys and roles."""
