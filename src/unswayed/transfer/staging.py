"""A file is read into a database of its own first, where a fault in it can harm nothing."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from unswayed.store import sqlite
from unswayed.store.tenant import Tx
from unswayed.transfer import archive
from unswayed.transfer.layout import KEYS, SYSTEM_FILES, Layout


@contextmanager
def staged(reader: archive.Reader, layout: Layout) -> Iterator[Tx]:
    """The rows go into the tables of their own release, and the migrations bring them to ours."""
    if reader.header.revision not in layout.revisions:
        raise archive.too_new(reader.header.release)
    with TemporaryDirectory() as folder, closing(sqlite.Files(Path(folder))) as files:
        database = files.of_instance()
        with database.alteration() as connection:
            layout.upgrade(connection, reader.header.revision)
            _fill(connection, reader)
            layout.upgrade(connection)
            if orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise archive.refusal(f"A row of {orphan[0]} refers to one that is missing")
        with database.snapshot() as connection:
            yield Tx(connection)


def _fill(connection: sa.Connection, reader: archive.Reader) -> None:
    KEYS.create(connection)
    SYSTEM_FILES.create(connection)
    then = sa.MetaData()
    then.reflect(connection, only=lambda name, _: name != "alembic_version")
    inserts = {name: table.insert() for name, table in then.tables.items()}
    for name, row in reader.rows():
        try:
            connection.execute(inserts[name], archive.stored(then.tables[name], row))
        except sa.exc.OperationalError:
            raise  # the disk's fault, not the file's
        except (KeyError, TypeError, ValueError, OverflowError, sa.exc.StatementError):
            raise reader.damaged("does not fit its table") from None
