"""Empties SQLite's write-ahead log after a deletion.

`secure_delete` zeroes the deleted rows' pages, but the log still holds their earlier versions.
"""

import sqlite3
import threading
from contextlib import closing
from pathlib import Path

# Writers wait while a checkpoint waits for readers, so it soon gives up, and is tried again.
WAIT_SECONDS = 0.25
RETRY_SECONDS = 1.0


class Scrubber:
    def __init__(self) -> None:
        self._retries: dict[Path, threading.Timer] = {}
        self._guard = threading.Lock()

    def scrub(self, database: Path) -> None:
        """Empties the log now or, if a reader such as an export still needs it, once it is free."""
        if not truncate(database, WAIT_SECONDS):
            with self._guard:
                if database not in self._retries:
                    retry = threading.Timer(RETRY_SECONDS, self._retry, [database])
                    self._retries[database], retry.daemon = retry, True
                    retry.start()

    def close(self) -> None:
        with self._guard:
            retries, self._retries = self._retries, {}
        for database, retry in retries.items():
            retry.cancel()
            truncate(database, WAIT_SECONDS)

    def _retry(self, database: Path) -> None:
        with self._guard:
            is_due = self._retries.pop(database, None)
        if is_due:
            self.scrub(database)


def truncate(database: Path, seconds: float) -> bool:
    """Moves the log into the database, and says whether it is now empty."""
    try:
        if database.with_name(f"{database.name}-wal").stat().st_size == 0:
            return True
        with closing(sqlite3.connect(database, timeout=seconds)) as connection:
            is_busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except FileNotFoundError:
        return True
    except (sqlite3.Error, OSError):
        return False  # The deletion is committed, so a full disk must not make it look failed.
    return not is_busy
