"""SQLite files or PostgreSQL schemas. Nothing above this file knows which."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from unswayed.errors import Invalid, Unavailable


class Database:
    """The instance's own data, or one organisation's."""

    def __init__(self, engine: sa.Engine, schema: str | None = None) -> None:
        self.schema = schema
        self._writer = self._reader = engine
        if schema:
            self._writer = engine.execution_options(schema_translate_map={None: schema})
            self._reader = self._writer.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def snapshot(self) -> Iterator[sa.Connection]:
        with available(), self._reader.connect() as connection:
            yield connection

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        """Begin with a write: SQLite cannot wait for its lock once it has read."""
        with available(), self._writer.begin() as connection:
            yield connection


class Databases:
    def __init__(self, home: Path, url: str | None) -> None:
        self._home = home
        self._postgres = _postgres(url) if url else None
        self._engines = [self._postgres] if self._postgres else []

    def of_instance(self) -> Database:
        return self._open("unswayed", self._home / "instance.db")

    def of_org(self, org: str) -> Database:
        return self._open(f"org_{org}", self._home / "orgs" / org / "tenant.db")

    def close(self) -> None:
        for engine in self._engines:
            engine.dispose()

    def _open(self, schema: str, file: Path) -> Database:
        if self._postgres:
            return Database(self._postgres, schema)
        with available():
            self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._engines.append(engine := _sqlite(file))
        return Database(engine)


@contextmanager
def available() -> Iterator[None]:
    """Tell a full disk or a lost database apart from a fault of ours."""
    try:
        yield
    except (sa.exc.IntegrityError, sa.exc.ProgrammingError, sa.exc.DataError):
        raise
    except (sa.exc.DBAPIError, sa.exc.TimeoutError, sqlite3.Error) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise Unavailable(
            f"The database is not working: {cause}. Check it and its free disk space."
        ) from error
    except OSError as error:
        raise Unavailable(
            f"The data folder cannot be used: {error.strerror} ({error.filename})."
        ) from error


def _sqlite(file: Path) -> sa.Engine:
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(file)),
        connect_args={"timeout": 60, "isolation_level": None},
        pool_size=4,
        max_overflow=-1,
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "connect")
    def set_up(connection: sqlite3.Connection, _: Any) -> None:
        for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        # The driver would begin only before a write, and two reads could then disagree.
        connection.connection.cursor().execute("BEGIN")

    return engine


def _postgres(url: str) -> sa.Engine:
    scheme, _, rest = url.partition("://")
    if scheme not in ("postgresql", "postgres", "postgresql+psycopg"):
        raise Invalid("UNSWAYED_DATABASE_URL must start with postgresql://. Unset it for SQLite.")
    return sa.create_engine(
        f"postgresql+psycopg://{rest}",
        pool_size=10,
        max_overflow=0,
        pool_pre_ping=True,
        hide_parameters=True,
    )
