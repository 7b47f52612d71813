"""Brings a database to this release's shape."""

from importlib import import_module
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from unswayed.orgs.tables import orgs
from unswayed.store.databases import Database
from unswayed.store.stamps import now
from unswayed.store.tables import INSTANCE, TENANT, head


def migrate(database: Database, which: str, home: Path) -> None:
    for tables in Path(__file__).parents[1].glob("*/tables.py"):
        import_module(f"unswayed.{tables.parent.name}.tables")
    with FileLock(home / "migrate.lock"), database.transaction() as connection:
        if not database.schema:
            raw = connection.connection.cursor()
            for statement in ("COMMIT", "PRAGMA journal_mode=WAL", "BEGIN IMMEDIATE"):
                raw.execute(statement)
        (TENANT if which == "tenant" else INSTANCE).create_all(connection)
        if which == "tenant" and not connection.execute(sa.select(head)).first():
            connection.execute(head.insert().values(id=1, last_event=0))
            connection.execute(
                TENANT.tables["projects"]
                .insert()
                .values(
                    id="default", name="default", folded_name="default", policy={}, created_at=now()
                )
            )
        if which == "instance" and not connection.execute(sa.select(orgs)).first():
            connection.execute(orgs.insert().values(id="default", created_at=now()))
