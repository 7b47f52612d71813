"""The only way to an organisation's data."""

import asyncio
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import sqlalchemy as sa
from pydantic_core import to_jsonable_python

from unswayed.errors import Unavailable
from unswayed.store.batches import Batches
from unswayed.store.databases import Database
from unswayed.store.feed import Feed
from unswayed.store.jobs import Dispatcher, Job
from unswayed.store.outages import available
from unswayed.store.resources import Event
from unswayed.store.stamps import now
from unswayed.store.tables import events, head

T = TypeVar("T")

_LOCK = head.update().values(last_event=head.c.last_event)
_NUMBER = (
    head.update()
    .values(last_event=head.c.last_event + sa.bindparam("more"))
    .returning(head.c.last_event)
)
_LAST = sa.select(head.c.last_event)
_LOG = events.insert()
_AFTER = (
    sa.select(events)
    .where(events.c.id > sa.bindparam("after"))
    .order_by(events.c.id)
    .limit(sa.bindparam("most"))
)
_ABOUT = _AFTER.where(events.c.subject == sa.bindparam("subject"))


class Tx:
    """One transaction. Events and jobs ride on it: they happen if it commits."""

    def __init__(self, connection: sa.Connection) -> None:
        self.execute = connection.execute
        self.dialect = connection.dialect.name
        self.now = now()
        self.events: list[dict[str, Any]] = []
        self.jobs: list[Job] = []

    def emit(self, name: str, subject: str, /, **data: object) -> None:
        """All who see the subject can read its events, so none holds sealed text."""
        data = to_jsonable_python(data)
        self.events.append({"name": name, "subject": subject, "at": self.now, "data": data})

    def later(self, job: Job) -> None:
        self.jobs.append(job)

    def grouped(self, query: Any, by: str) -> dict[str, list[dict[str, Any]]]:
        """The query's rows under each value of the column `by`. Any other value has none."""
        found = defaultdict(list)
        for row in self.execute(query).mappings():
            found[row[by]].append(dict(row))
        return found

    def forget_events(self, subject: str) -> None:
        self.execute(events.delete().where(events.c.subject == subject))

    def last_event(self) -> int:
        return int(self.execute(_LAST).scalar_one())

    def events_after(self, after: int, subject: str | None, limit: int) -> list[Event]:
        given = {"after": after, "subject": subject, "most": limit}
        rows = self.execute(_ABOUT if subject else _AFTER, given).mappings()
        return [Event(**row) for row in rows.all()]


class Tenant:
    def __init__(self, org: str, database: Database, dispatcher: Dispatcher) -> None:
        self.org = org
        self.feed = Feed(self._events_after)
        self._database = database
        self._dispatcher = dispatcher
        # Writers of one process queue here, so that none holds a connection while it waits.
        self._turn = threading.Lock()
        self._batches = Batches(self._commit_together)

    @contextmanager
    def read(self, *, slowly: bool = False) -> Iterator[Tx]:
        with self._database.snapshot() as connection:
            if slowly:
                self._database.allow_pauses(connection)
            yield Tx(connection)

    @contextmanager
    def write(self, *, slowly: bool = False) -> Iterator[Tx]:
        """Holds the tenant's one lock: one reveal for each round, and events in commit order."""
        with self._locked() as (connection, done):
            if slowly:
                self._database.allow_pauses(connection)
            tx = Tx(connection)
            yield tx
            done.append(_logged(tx))

    async def reading(self, query: Callable[[Tx], T]) -> T:
        def in_thread() -> T:
            with self.read() as tx:
                return query(tx)

        return await asyncio.to_thread(in_thread)

    async def writing(self, change: Callable[[Tx], T]) -> T:
        """As `write`. Changes that wait at the same time share one commit, and fail alone."""
        result: T = await self._batches.submit(change)
        return result

    async def settle(self) -> None:
        """Wait for the commit under way, whose writers may have been cancelled."""
        await self._batches.drain()

    @contextmanager
    def _locked(self) -> Iterator[tuple[sa.Connection, list[Tx]]]:
        done: list[Tx] = []
        with self._turn, self._database.transaction() as connection:
            connection.execute(_LOCK)
            yield connection, done
            jobs = [job for tx in done for job in tx.jobs]
            for job in jobs:
                self._dispatcher.enqueue(self.org, job)
        self.feed.publish([event for tx in done for event in tx.events])
        for job in jobs:
            self._dispatcher.committed(self.org, job)

    def _commit_together(self, changes: list[Callable[[Tx], Any]]) -> list[Any]:
        if len(changes) == 1:
            with self.write() as tx:
                return [changes[0](tx)]
        results = []
        with self._locked() as (connection, done):
            for change in changes:
                try:
                    with available(), self._database.savepoint(connection):
                        result = change(tx := Tx(connection))
                        done.append(_logged(tx))
                except Unavailable:
                    raise  # The database may have undone the others too.
                except Exception as error:
                    result = error
                results.append(result)
        return results

    async def _events_after(
        self, after: int, subject: str | None, limit: int
    ) -> tuple[list[Event], int]:
        return await self.reading(
            lambda tx: (tx.events_after(after, subject, limit), tx.last_event())
        )


def _logged(tx: Tx) -> Tx:
    if count := len(tx.events):
        last = tx.execute(_NUMBER, {"more": count}).scalar_one()
        for id, event in enumerate(tx.events, last - count + 1):
            event["id"] = id
        tx.execute(_LOG, tx.events)
    return tx
