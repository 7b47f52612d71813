"""The composition root: databases, migrations and the work queue."""
