"""Live events. However many follow a tenant, one task in each process reads its log."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from unswayed.errors import Unavailable
from unswayed.store.resources import Event

# Takes a cursor, a subject and a limit. Gives those events, and the id of the log's last one.
Read = Callable[[int, str | None, int], Awaitable[tuple[list[Event], int]]]

BATCH = 500
# How soon another process's commit is seen. This process's own are handed over at once.
POLL_SECONDS = 0.25


@dataclass(eq=False)
class _Follower:
    waiting: list[Event] = field(default_factory=list)
    arrived: asyncio.Event = field(default_factory=asyncio.Event)
    behind: bool = True

    def hand(self, event: Event) -> None:
        if len(self.waiting) < BATCH:
            self.waiting.append(event)
        else:
            # A slow reader goes back to the log, so that it costs no memory.
            self.behind = True
        self.arrived.set()


class Feed:
    def __init__(self, read: Read) -> None:
        self._read = read
        self._followers: dict[str | None, set[_Follower]] = {}
        self._poller: asyncio.Task[None] | None = None
        self._written = asyncio.Event()
        # Every event up to this one has been handed to those who followed at the time.
        self._handed = 0

    def publish(self, rows: list[dict[str, Any]]) -> None:
        """Events that this process has just committed. Safe from any thread."""
        if rows and (poller := self._poller):
            with suppress(RuntimeError):  # its loop has closed
                poller.get_loop().call_soon_threadsafe(self._take, rows)

    async def follow(self, subject: str | None = None, after: int = 0) -> AsyncGenerator[Event]:
        """Every event after the cursor, in order and once, and then each new one."""
        follower = _Follower()
        self._followers.setdefault(subject, set()).add(follower)
        try:
            while True:
                follower.arrived.clear()
                batch, follower.waiting = follower.waiting, []
                if follower.behind:
                    follower.behind = False
                    batch, last = await self._read(after, subject, BATCH)
                    follower.behind |= len(batch) == BATCH
                    self._poll_from(last)
                for event in batch:
                    if event.id > after:
                        after = event.id
                        yield event
                if not follower.behind:
                    await follower.arrived.wait()
        finally:
            self._leave(subject, follower)

    def _poll_from(self, last: int) -> None:
        if self._poller is None:
            self._written, self._handed = asyncio.Event(), last
            self._poller = asyncio.create_task(self._poll())
            # Those who read the log before `last` would miss what lies between.
            for followers in self._followers.values():
                for follower in followers:
                    follower.behind = True
                    follower.arrived.set()

    def _leave(self, subject: str | None, follower: _Follower) -> None:
        self._followers[subject].remove(follower)
        if not self._followers[subject]:
            del self._followers[subject]
        if not self._followers and self._poller:
            self._poller.cancel()
            self._poller = None

    def _take(self, rows: list[dict[str, Any]]) -> None:
        if rows[0]["id"] > self._handed + 1:
            self._written.set()  # Someone else's came first, and only the log has those.
        else:
            self._hand([Event(**row) for row in rows])

    def _hand(self, events: list[Event]) -> None:
        for event in events:
            if event.id > self._handed:
                self._handed = event.id
                for subject in (None, event.subject):
                    for follower in self._followers.get(subject, ()):
                        follower.hand(event)

    async def _poll(self) -> None:
        while True:
            self._written.clear()
            batch: list[Event] = []
            with suppress(Unavailable):
                batch, _ = await self._read(self._handed, None, BATCH)
            self._hand(batch)
            if len(batch) < BATCH:
                with suppress(TimeoutError):
                    async with asyncio.timeout(POLL_SECONDS):
                        await self._written.wait()
