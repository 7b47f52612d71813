"""SQLite files or PostgreSQL schemas. Nothing above this file knows which."""

from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import Protocol

import sqlalchemy as sa

from unswayed.store import postgres, sqlite


class Database(Protocol):
    """The instance's own data, or one organisation's."""

    # Where it is, for messages.
    name: str

    def snapshot(self) -> AbstractContextManager[sa.Connection]:
        """Reads that agree with each other."""

    def transaction(self) -> AbstractContextManager[sa.Connection]:
        """On disk by the time that the block ends."""

    def alteration(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that may change tables. One process at a time gets one."""

    def savepoint(self, connection: sa.Connection) -> AbstractContextManager[object]:
        """If the block raises, its own writes are undone, and the transaction goes on."""

    def allow_pauses(self, connection: sa.Connection) -> None:
        """This transaction waits on a file, and must not be taken for a frozen one."""

    def table_names(self, connection: sa.Connection) -> list[str]: ...

    def clock(self, connection: sa.Connection) -> datetime:
        """The time on which all who share the database agree."""


class Databases(Protocol):
    def of_instance(self) -> Database: ...

    def of_org(self, org: str) -> Database: ...

    def close(self) -> None: ...


def holds_instance(home: Path, url: str | None) -> bool:
    """Looks for an instance without making one."""
    return postgres.holds_instance(url) if url else sqlite.holds_instance(home)


def connect(home: Path, url: str | None) -> Databases:
    return postgres.Schemas(url) if url else sqlite.Files(home)
