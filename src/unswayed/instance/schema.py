"""Brings a database to this release's shape."""

import threading
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from unswayed.errors import Unavailable
from unswayed.orgs.service import DEFAULT
from unswayed.orgs.tables import orgs, projects
from unswayed.store import tables
from unswayed.store.databases import Database
from unswayed.store.stamps import now
from unswayed.store.tenant import Tx

MIGRATIONS = Path(__file__).with_name("migrations")

_stamp = sa.Table(
    "alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True)
)
# Alembic keeps the migration under way in globals.
_upgrading = threading.Lock()


@dataclass(frozen=True)
class Shape:
    """The tables of the instance, or of each organisation, and the revisions that lead to them."""

    folder: Path
    _metadata: sa.MetaData

    @cached_property
    def metadata(self) -> sa.MetaData:
        for found in sorted(Path(__file__).parents[1].glob("*/tables.py")):
            import_module(f"unswayed.{found.parent.name}.tables")
        return self._metadata

    @cached_property
    def revisions(self) -> list[str]:
        """From their files' names, so that a store that is current never waits for Alembic."""
        return sorted(file.name.partition("_")[0] for file in self.folder.glob("[0-9]*.py"))

    def upgrade(self, connection: sa.Connection, to: str = "head") -> None:
        from alembic import command
        from alembic.config import Config

        from unswayed.instance import reindexing

        config = Config(attributes={"connection": connection, "metadata": self.metadata})
        config.set_main_option("path_separator", "newline")
        for option, path in (("script_location", MIGRATIONS), ("version_locations", self.folder)):
            config.set_main_option(option, str(path).replace("%", "%%"))
        with _upgrading:
            command.upgrade(config, to)
        if to == "head" and self._metadata is tables.TENANT:
            reindexing.index_missing(Tx(connection))


INSTANCE = Shape(MIGRATIONS / "instance", tables.INSTANCE)
TENANT = Shape(MIGRATIONS / "tenant", tables.TENANT)


def migrate(database: Database, shape: Shape) -> None:
    """Creates or upgrades the tables: all or nothing, and once, however many start together."""
    with database.snapshot() as connection:
        if _revision(database, connection, shape) == shape.revisions[-1]:
            return
    with database.alteration() as connection:
        revision = _revision(database, connection, shape)
        if revision is None:
            _create(connection, shape)
        elif revision != shape.revisions[-1]:
            shape.upgrade(connection)


def _revision(database: Database, connection: sa.Connection, shape: Shape) -> str | None:
    names = database.table_names(connection)
    if not names:
        return None
    if _stamp.name not in names:
        raise Unavailable(f"Unswayed did not make the tables in {database.name}. Move them away.")
    revision: str | None = connection.execute(sa.select(_stamp)).scalar()
    if revision not in shape.revisions:
        raise Unavailable(
            f"The data in {database.name} is from a newer release of Unswayed (revision "
            f"{revision}; this one knows up to {shape.revisions[-1]}). Nothing was changed. "
            "Upgrade Unswayed, or restore a backup from before."
        )
    return revision


def _create(connection: sa.Connection, shape: Shape) -> None:
    for statement in _definitions(shape, connection.dialect.name):
        connection.exec_driver_sql(statement)
    connection.execute(_stamp.insert(), {"version_num": shape.revisions[-1]})
    first = {"id": DEFAULT, "created_at": now()}
    if shape.metadata is tables.INSTANCE:
        connection.execute(orgs.insert(), first)
    else:
        connection.execute(tables.head.insert(), {"id": 1, "last_event": 0})
        project = {"name": DEFAULT, "folded_name": DEFAULT, "policy": {}}
        connection.execute(projects.insert(), first | project)


@cache
def _definitions(shape: Shape, dialect: str) -> list[str]:
    statements = []

    def note(statement: Any, *_: object) -> None:
        statements.append(str(statement.compile(dialect=recorder.dialect)))

    recorder = sa.create_mock_engine(sa.URL.create(dialect), note)
    for metadata in (shape.metadata, _stamp.metadata):
        metadata.create_all(recorder, checkfirst=False)
    return statements
