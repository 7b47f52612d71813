"""Which workers are alive. One that is frozen counts as dead."""

import time
from datetime import timedelta

import sqlalchemy as sa

from unswayed.instance.tables import workers
from unswayed.store.databases import Database

BEAT = timedelta(seconds=2)
SILENCE = timedelta(seconds=10)
# A worker that was taken for dead may wake, take a job and die before its next beat.
REMEMBERED = timedelta(days=1)


class Heartbeat:
    def __init__(self, database: Database, worker: str) -> None:
        self._database, self._worker = database, worker
        self._last: float | None = None
        self._doubtful_until = 0.0

    def beat(self) -> list[str]:
        """Gives the workers that have fallen silent."""
        with self._database.transaction() as connection:
            now = self._database.clock(connection)
            self._record(connection, beat_at=now)
            silent = sa.select(workers.c.id).where(workers.c.beat_at < now - SILENCE)
            found = list(connection.execute(silent).scalars())
        last, self._last = self._last, time.monotonic()
        if last and self._last - last > SILENCE.total_seconds() / 2:
            # What kept this worker quiet, such as a database that was away, kept the others too.
            self._doubtful_until = self._last + SILENCE.total_seconds() / 2
        return found if self._last >= self._doubtful_until else []

    def forget(self, idle: list[str]) -> None:
        with self._database.transaction() as connection:
            long_gone = workers.c.beat_at < self._database.clock(connection) - REMEMBERED
            connection.execute(workers.delete().where(workers.c.id.in_(idle), long_gone))

    def stop(self) -> None:
        """The next worker need not wait out the silence."""
        with self._database.transaction() as connection:
            self._record(connection, beat_at=self._database.clock(connection) - SILENCE)

    def _record(self, connection: sa.Connection, **values: object) -> None:
        known = workers.update().where(workers.c.id == self._worker).values(values)
        if not connection.execute(known).rowcount:
            connection.execute(workers.insert().values(id=self._worker, **values))
