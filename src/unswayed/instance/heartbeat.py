"""Which workers are alive. One that is frozen counts as dead."""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from unswayed.instance.tables import workers
from unswayed.store.databases import Database
from unswayed.store.stamps import now

BEAT = timedelta(seconds=2)
SILENCE = timedelta(seconds=10)


def beat(database: Database, worker: str) -> None:
    _record(database, worker, now())


def stop(database: Database, worker: str) -> None:
    """The next worker need not wait out the silence."""
    _record(database, worker, datetime.fromtimestamp(0, UTC))


def dead(database: Database) -> list[str]:
    with database.snapshot() as connection:
        silent = sa.select(workers.c.id).where(workers.c.beat_at < now() - SILENCE)
        return list(connection.execute(silent).scalars())


def forget(database: Database, ids: list[str]) -> None:
    with database.transaction() as connection:
        silent = workers.c.beat_at < now() - SILENCE
        connection.execute(workers.delete().where(workers.c.id.in_(ids), silent))


def _record(database: Database, worker: str, at: datetime) -> None:
    with database.transaction() as connection:
        known = workers.update().where(workers.c.id == worker).values(beat_at=at)
        if not connection.execute(known).rowcount:
            connection.execute(workers.insert().values(id=worker, beat_at=at))
