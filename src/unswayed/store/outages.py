"""Tells a full disk or a lost database apart from a fault of ours."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from unswayed.errors import Unavailable

PROBE_BYTES = 2**20


@contextmanager
def available() -> Iterator[None]:
    try:
        yield
    except (sa.exc.IntegrityError, sa.exc.ProgrammingError, sa.exc.DataError):
        raise
    except (sa.exc.DBAPIError, sa.exc.TimeoutError, sqlite3.Error) as error:
        raise Unavailable(
            f"The database is not working: {cause(error)}. Check it and its free disk space."
        ) from error
    except OSError as error:
        raise Unavailable(
            f"The data folder cannot be used: {error.strerror} ({error.filename})."
        ) from error


def need_room(folder: Path | None) -> None:
    """Tries a write in this folder, or the temporary one. Free space alone would miss a quota."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(bytes(PROBE_BYTES))
    except OSError as error:
        raise Unavailable(
            f"The {'data' if folder else 'temporary'} folder cannot be written: "
            f"{error.strerror}. Check it and its free disk space."
        ) from error


def cause(error: Exception) -> str:
    """The driver's first line. The later ones can quote a row."""
    return str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")
