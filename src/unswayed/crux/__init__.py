"""The crux room, where a disagreement is traced to its root."""
