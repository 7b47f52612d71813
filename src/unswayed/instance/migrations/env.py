"""Alembic runs this file, on the connection and in the transaction that `schema.upgrade` gives."""

from alembic import context

given = context.config.attributes
context.configure(connection=given["connection"], target_metadata=given["metadata"])
context.run_migrations()
