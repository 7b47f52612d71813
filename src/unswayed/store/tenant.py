"""The only way to an organisation's data."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import sqlalchemy as sa
from pydantic_core import to_jsonable_python

from unswayed.store.databases import Database
from unswayed.store.feed import Feed
from unswayed.store.jobs import Dispatcher, Job
from unswayed.store.resources import Event
from unswayed.store.stamps import now
from unswayed.store.tables import events, head

T = TypeVar("T")

_LOCK = head.update().values(last_event=head.c.last_event).returning(head.c.last_event)


class Tx:
    """One transaction. Events and jobs ride on it: they happen if it commits."""

    def __init__(self, connection: sa.Connection) -> None:
        self.execute = connection.execute
        self.now = now()
        self.events: list[dict[str, Any]] = []
        self.jobs: list[Job] = []

    def emit(self, name: str, subject: str, /, **data: object) -> None:
        """Everyone in the organisation can read an event, so it never holds sealed text."""
        data = to_jsonable_python(data)
        self.events.append({"name": name, "subject": subject, "at": self.now, "data": data})

    def later(self, job: Job) -> None:
        self.jobs.append(job)

    def forget_events(self, subject: str) -> None:
        self.execute(events.delete().where(events.c.subject == subject))

    def last_event(self) -> int:
        return int(self.execute(sa.select(head.c.last_event)).scalar_one())

    def events_after(self, after: int, subject: str | None, limit: int) -> list[Event]:
        query = sa.select(events).where(events.c.id > after).order_by(events.c.id).limit(limit)
        if subject:
            query = query.where(events.c.subject == subject)
        return [Event(**row) for row in self.execute(query).mappings()]


class Tenant:
    def __init__(self, org: str, database: Database, dispatcher: Dispatcher) -> None:
        self.org = org
        self.feed = Feed(self._events_after)
        self._database = database
        self._dispatcher = dispatcher
        # Writers of one process queue here, so that none holds a connection while it waits.
        self._turn = threading.Lock()

    @contextmanager
    def read(self) -> Iterator[Tx]:
        with self._database.snapshot() as connection:
            yield Tx(connection)

    @contextmanager
    def write(self) -> Iterator[Tx]:
        """Holds the tenant's one lock: one reveal for each round, and events in commit order."""
        with self._turn, self._database.transaction() as connection:
            last = connection.execute(_LOCK).scalar_one()
            tx = Tx(connection)
            yield tx
            if tx.events:
                rows = [{"id": id} | event for id, event in enumerate(tx.events, last + 1)]
                connection.execute(events.insert(), rows)
                connection.execute(head.update(), {"last_event": last + len(rows)})
            for job in tx.jobs:
                self._dispatcher.enqueue(self.org, job)
        if tx.events:
            self.feed.wake()
        for job in tx.jobs:
            self._dispatcher.committed(self.org, job)

    async def reading(self, query: Callable[[Tx], T]) -> T:
        def in_thread() -> T:
            with self.read() as tx:
                return query(tx)

        return await asyncio.to_thread(in_thread)

    async def writing(self, change: Callable[[Tx], T]) -> T:
        def in_thread() -> T:
            with self.write() as tx:
                return change(tx)

        return await asyncio.to_thread(in_thread)

    async def _events_after(
        self, after: int, subject: str | None, limit: int
    ) -> tuple[list[Event], int]:
        return await self.reading(
            lambda tx: (tx.events_after(after, subject, limit), tx.last_event())
        )
