"""A SQLite file for the instance, and one for each organisation."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa
from filelock import FileLock

from unswayed.store import wal
from unswayed.store.outages import available
from unswayed.store.stamps import now

# For all files together, so that open descriptors do not grow with the number of organisations.
IDLE_CONNECTIONS = 32
LOCK_SECONDS = 60

_INSTANCE_FILE = "instance.db"


class Files:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._idle: list[tuple[Path, sa.Connection]] = []
        self._most_idle = IDLE_CONNECTIONS
        self._guard = threading.Lock()
        self.scrubber = wal.Scrubber()

    def of_instance(self) -> "File":
        return self._file(self._home / _INSTANCE_FILE)

    def of_org(self, org: str) -> "File":
        return self._file(self._home / "orgs" / org / "tenant.db")

    def close(self) -> None:
        self.scrubber.close()
        self._most_idle = 0
        self._trim()

    @contextmanager
    def borrowed(self, path: Path) -> Iterator[sa.Connection]:
        connection = self._take(path) or _connect(path)
        try:
            yield connection
        finally:
            if not (connection.invalidated or connection.closed):
                _driver(connection).finish()
                with self._guard:
                    self._idle.append((path, connection))
                self._trim()

    def _file(self, path: Path) -> "File":
        with available():
            self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Another process may have ended between a deletion and its scrub.
        wal.truncate(path, seconds=0)
        return File(self, path)

    def _take(self, path: Path) -> sa.Connection | None:
        with self._guard:
            for place in reversed(range(len(self._idle))):
                if self._idle[place][0] is path:
                    return self._idle.pop(place)[1]
        return None

    def _trim(self) -> None:
        with self._guard:
            excess = max(0, len(self._idle) - self._most_idle)
            oldest, self._idle = self._idle[:excess], self._idle[excess:]
        for _, connection in oldest:
            connection.close()


class File:
    def __init__(self, files: Files, path: Path) -> None:
        self.name = str(path)
        self._files, self._path = files, path

    def snapshot(self) -> AbstractContextManager[sa.Connection]:
        return self._begun("BEGIN")

    def transaction(self) -> AbstractContextManager[sa.Connection]:
        # SQLite cannot wait for its write lock once it has read.
        return self._begun("BEGIN IMMEDIATE")

    @contextmanager
    def alteration(self) -> Iterator[sa.Connection]:
        with available(), setting_up(self._path), _connect(self._path) as connection:
            # SQLite alters a table by copying and dropping it, which must delete no other's rows.
            _driver(connection).execute("PRAGMA foreign_keys=OFF")
            _driver(connection).execute("BEGIN IMMEDIATE")
            with connection.begin():
                yield connection

    @contextmanager
    def savepoint(self, connection: sa.Connection) -> Iterator[None]:
        # `begin_nested` takes longer than most of the changes that it would guard.
        driver = _driver(connection)
        driver.execute("SAVEPOINT change")
        try:
            yield
        except Exception:
            driver.execute("ROLLBACK TO change")
            raise
        finally:
            driver.execute("RELEASE change")

    def allow_pauses(self, connection: sa.Connection) -> None:
        """SQLite ends no transaction by itself."""

    def table_names(self, connection: sa.Connection) -> list[str]:
        return sa.inspect(connection).get_table_names()

    def clock(self, connection: sa.Connection) -> datetime:
        return now()

    @contextmanager
    def _begun(self, begin: str) -> Iterator[sa.Connection]:
        with available(), self._files.borrowed(self._path) as connection, connection.begin():
            driver = _driver(connection)
            driver.execute(begin)
            yield connection
            has_deleted = driver.has_deleted()
        if has_deleted:
            self._files.scrubber.scrub(self._path)


def holds_instance(home: Path) -> bool:
    with available():
        return (home / _INSTANCE_FILE).is_file()


@contextmanager
def setting_up(path: Path) -> Iterator[None]:
    """Turns on the write-ahead log, for which SQLite would fail rather than wait its turn."""
    with FileLock(path.with_suffix(".lock")):
        with closing(sqlite3.connect(path, timeout=LOCK_SECONDS)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
        yield


class _Cursor(sqlite3.Cursor):
    """Notices every deletion, so that no service has to remember to report its own."""

    has_deleted = False

    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        return self._noting(sql, super().execute(sql, parameters))

    def executemany(self, sql: str, parameters: Any, /) -> Self:
        return self._noting(sql, super().executemany(sql, parameters))

    def _noting(self, sql: str, cursor: Self) -> Self:
        # With RETURNING, the rows are counted only as they are read.
        self.has_deleted |= sql.startswith("DELETE") and bool(self.rowcount or self.description)
        return cursor


class _Driver(sqlite3.Connection):
    def __init__(self, path: Path) -> None:
        super().__init__(path, timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False)
        self._cursors: list[_Cursor] = []
        self.executescript("PRAGMA synchronous=FULL; PRAGMA foreign_keys=1; PRAGMA secure_delete=1")
        # Its own folds only ASCII, and a search would find less than on PostgreSQL.
        self.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)

    def cursor(self, *_: Any) -> Any:
        self._cursors.append(cursor := super().cursor(_Cursor))
        return cursor

    def has_deleted(self) -> bool:
        return any(cursor.has_deleted for cursor in self._cursors)

    def finish(self) -> None:
        """A half-read result would hold the next borrower to an old snapshot."""
        while self._cursors:
            self._cursors.pop().close()
        self.rollback()


def _driver(connection: sa.Connection) -> _Driver:
    driver = connection.connection.dbapi_connection
    assert isinstance(driver, _Driver)
    return driver


@cache
def _engine() -> sa.Engine:
    """One for all files, so that each statement is compiled once."""
    engine = sa.create_engine("sqlite://", poolclass=sa.NullPool, hide_parameters=True)
    engine.connect().close()
    return engine


def _connect(path: Path) -> sa.Connection:
    opener: Any = partial(_Driver, path)
    return sa.Connection(_engine(), sa.NullPool(opener).connect())
