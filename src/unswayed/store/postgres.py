"""One PostgreSQL database, with a schema for the instance and one for each organisation."""

import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from unswayed.errors import Invalid, Unavailable
from unswayed.store.outages import available, cause

# For each process, however many organisations there are. Keys and heartbeats have their own, so
# that they never wait behind an organisation's lock.
ORG_CONNECTIONS, INSTANCE_CONNECTIONS = 8, 3
# The server ends a transaction that is silent for this long, which frees a frozen process's locks.
FROZEN_SECONDS = 15.0

_INSTANCE_SCHEMA = "unswayed"
_TIMEOUT = "idle_in_transaction_session_timeout"
_PATIENCE = {"connect_timeout": "10", "keepalives_idle": "10", "tcp_user_timeout": "30000"}


class Schemas:
    def __init__(self, url: str) -> None:
        checked(url)
        self._instance = engine(url, INSTANCE_CONNECTIONS)
        self._orgs = engine(url, ORG_CONNECTIONS)

    def of_instance(self) -> "Schema":
        return Schema(self._instance, _INSTANCE_SCHEMA)

    def of_org(self, org: str) -> "Schema":
        return Schema(self._orgs, f"org_{org}")

    def close(self) -> None:
        self._instance.dispose()
        self._orgs.dispose()


class Schema:
    def __init__(self, engine: sa.Engine, schema: str) -> None:
        self.name = f"the schema {schema}"
        self._engine, self._schema = engine, schema

    def snapshot(self) -> AbstractContextManager[sa.Connection]:
        return self._begun(isolation_level="REPEATABLE READ")

    def transaction(self) -> AbstractContextManager[sa.Connection]:
        return self._begun()

    @contextmanager
    def alteration(self) -> Iterator[sa.Connection]:
        with available(), self._engine.begin() as connection:
            self.allow_pauses(connection)
            key = zlib.crc32(self._schema.encode())
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(key)))
            try:
                if not sa.inspect(connection).has_schema(self._schema):
                    connection.execute(sa.schema.CreateSchema(self._schema))
            except sa.exc.ProgrammingError as error:
                raise Unavailable(
                    f"Cannot make {self.name}: {cause(error)}. Grant CREATE on the database."
                ) from error
            # Alembic's statements know nothing of the map that places the others.
            _set_here(connection, "search_path", f'"{self._schema}"')
            yield connection

    def savepoint(self, connection: sa.Connection) -> AbstractContextManager[object]:
        return connection.begin_nested()

    def allow_pauses(self, connection: sa.Connection) -> None:
        _set_here(connection, _TIMEOUT, "0")

    def table_names(self, connection: sa.Connection) -> list[str]:
        return sa.inspect(connection).get_table_names(self._schema)

    def clock(self, connection: sa.Connection) -> datetime:
        moment: datetime = connection.execute(sa.select(sa.func.now())).scalar_one()
        return moment

    @contextmanager
    def _begun(self, **options: Any) -> Iterator[sa.Connection]:
        with available(), self._engine.connect() as connection:
            connection.execution_options(schema_translate_map={None: self._schema}, **options)
            with connection.begin():
                yield connection


def holds_instance(url: str) -> bool:
    with closing(Schemas(url)) as schemas:
        instance = schemas.of_instance()
        with instance.snapshot() as connection:
            return bool(instance.table_names(connection))


def address(url: str) -> sa.URL:
    """A server that vanishes without a word is given up on, unless the URL says otherwise."""
    advice = "UNSWAYED_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE."
    try:
        given = sa.make_url(url.strip())
    except (sa.exc.ArgumentError, ValueError):
        raise Invalid(f"{advice} Unset it for SQLite.") from None
    if given.get_backend_name() not in ("postgresql", "postgres"):
        raise Invalid(f"{advice} Unset it for SQLite.")
    if "@" in (given.host or ""):
        raise Invalid(f"{advice} Write an @ in the password as %40.")
    return given.set(drivername="postgresql+psycopg", query=_PATIENCE | dict(given.query))


def checked(url: str) -> sa.URL:
    """The address with its database's name, which libpq may take from the environment and DBOS
    needs spelt out. A pooler that splits sessions is refused."""
    given = address(url)
    probe = sa.create_engine(
        given,
        poolclass=sa.NullPool,
        isolation_level="AUTOCOMMIT",
        connect_args={"client_encoding": "utf8", "prepare_threshold": None},
    )
    with available(), probe.connect() as first:
        session: Any = first.connection.dbapi_connection
        # A pooler makes up the process id that it tells its client.
        if session.info.backend_pid != _backend(first):
            with probe.connect() as second:
                _need_whole_sessions(first, second)
        return given.set(database=session.info.dbname)


def _need_whole_sessions(first: sa.Connection, second: sa.Connection) -> None:
    # In this order, a pool that deals in turn is found out as well as one that reuses the last.
    turns = (first, first, second, first, second, second) * 2
    pairs = {(connection, _backend(connection)) for connection in turns}
    if len(pairs) != 2 or len({backend for _, backend in pairs}) != 2:
        raise Unavailable(
            "UNSWAYED_DATABASE_URL leads to a pooler, such as PgBouncer, in transaction mode. "
            "The queues need whole sessions. Set pool_mode = session, or name PostgreSQL itself."
        )


def _backend(connection: sa.Connection) -> int:
    return int(connection.execute(sa.select(sa.func.pg_backend_pid())).scalar_one())


def engine(url: str, connections: int) -> sa.Engine:
    engine = sa.create_engine(
        address(url),
        pool_size=connections,
        max_overflow=0,
        pool_timeout=60,
        pool_pre_ping=True,
        hide_parameters=True,
        # A database whose default is stricter would fail writers instead of queueing them.
        isolation_level="READ COMMITTED",
        connect_args={"client_encoding": "utf8"},
    )

    @sa.event.listens_for(engine, "connect")
    def set_up(connection: Any, _: object) -> None:
        connection.execute(f"SET {_TIMEOUT} = {round(FROZEN_SECONDS * 1000)}")
        connection.commit()

    return engine


def _set_here(connection: sa.Connection, setting: str, value: str) -> None:
    connection.execute(sa.select(sa.func.set_config(setting, value, True)))
