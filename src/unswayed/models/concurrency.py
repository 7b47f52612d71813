"""How many calls go to one provider at once, and whose call is next."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

CALM_SECONDS = 5.0


class ConcurrencyLimit:
    """Waiting calls are served round-robin by queue, so that one's burst starves no other."""

    def __init__(self, most: int) -> None:
        self.in_flight = 0
        self._most = self._width = most
        self._narrowed_at = 0.0
        self._queues: dict[str, deque[asyncio.Future[None]]] = {}

    @asynccontextmanager
    async def turn(self, queue: str) -> AsyncIterator[None]:
        ticket = asyncio.get_running_loop().create_future()
        self._queues.setdefault(queue, deque()).append(ticket)
        self._admit()
        try:
            await ticket
            yield
        finally:
            # A ticket can be granted in the same instant that its holder is cancelled.
            if not ticket.cancelled():
                self.in_flight -= 1
                self._admit()

    def narrow(self) -> None:
        """Lowers the limit, after the provider refused a call as one too many."""
        self._width = max(1, min(self._width, self.in_flight - 1))
        self._narrowed_at = time.monotonic()

    def widen(self) -> None:
        """Raises the limit by one after a call that went well, once the refusals have stopped."""
        if self._width < self._most and time.monotonic() - self._narrowed_at > CALM_SECONDS:
            self._width += 1

    def _admit(self) -> None:
        while self._queues and self.in_flight < self._width:
            queue = next(iter(self._queues))
            tickets = self._queues.pop(queue)
            ticket = tickets.popleft()
            if tickets:
                self._queues[queue] = tickets
            if not ticket.cancelled():
                self.in_flight += 1
                ticket.set_result(None)
