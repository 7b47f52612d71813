"""Databases, transactions and the event log."""
