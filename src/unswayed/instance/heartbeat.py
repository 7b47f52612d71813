"""Which workers and commands are alive. One that is frozen counts as dead."""

import time
from datetime import timedelta

import sqlalchemy as sa

from unswayed.instance.tables import workers
from unswayed.store.databases import Database

BEAT = timedelta(seconds=2)
SILENCE = timedelta(seconds=10)
# A worker that was taken for dead may wake, take a job and die before its next beat.
REMEMBERED = timedelta(days=1)


class Heartbeats:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._last: float | None = None
        self._doubtful_until = 0.0

    def beat(self, process: str, *, ago: timedelta = timedelta()) -> None:
        with self._database.transaction() as connection:
            values = {"beat_at": self._database.clock(connection) - ago}
            known = workers.update().where(workers.c.id == process).values(values)
            if not connection.execute(known).rowcount:
                connection.execute(workers.insert().values(id=process, **values))

    def stop(self, process: str) -> None:
        """Marks the process as dead now, so that the next need not wait for its timeout."""
        self.beat(process, ago=SILENCE)

    def is_alive(self, process: str) -> bool:
        with self._database.snapshot() as connection:
            heard = workers.c.beat_at >= self._database.clock(connection) - SILENCE
            query = sa.select(workers.c.id).where(workers.c.id == process, heard)
            return connection.execute(query).first() is not None

    def silent(self) -> list[str]:
        """The processes that have missed their heartbeats. Call it once for each beat."""
        with self._database.snapshot() as connection:
            unheard = workers.c.beat_at < self._database.clock(connection) - SILENCE
            found = list(connection.execute(sa.select(workers.c.id).where(unheard)).scalars())
        last, self._last = self._last, time.time()
        if last and self._last - last > SILENCE.total_seconds() / 2:
            # What kept this process quiet, such as a machine asleep, kept the others too.
            self._doubtful_until = self._last + SILENCE.total_seconds() / 2
        return found if self._last >= self._doubtful_until else []

    def forget(self, processes: list[str], *, silent_for: timedelta = REMEMBERED) -> None:
        with self._database.transaction() as connection:
            gone = workers.c.beat_at <= self._database.clock(connection) - silent_for
            connection.execute(workers.delete().where(workers.c.id.in_(processes), gone))
