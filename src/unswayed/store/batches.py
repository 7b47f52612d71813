"""Gathers what is asked for at the same time, and does it in one trip to a thread."""

import asyncio
import contextvars
from collections import deque
from collections.abc import Callable
from typing import Any

# PostgreSQL slows down past 64 savepoints in a transaction.
LARGEST = 60


class Batches:
    """`work` gives a result or an exception for each item. If it raises, they all fail."""

    def __init__(self, work: Callable[[list[Any]], list[Any]]) -> None:
        self._work = work
        self._waiting: deque[tuple[Any, asyncio.Future[Any]]] = deque()
        self._task: asyncio.Task[None] | None = None

    def submit(self, item: object) -> asyncio.Future[Any]:
        future = asyncio.get_running_loop().create_future()
        self._waiting.append((item, future))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work_off(), context=contextvars.Context())
        return future

    async def drain(self) -> None:
        if self._task and not self._task.done():
            await asyncio.wait([self._task])

    async def _work_off(self) -> None:
        while self._waiting:
            taken = (self._waiting.popleft() for _ in range(min(LARGEST, len(self._waiting))))
            if batch := {future: item for item, future in taken if not future.cancelled()}:
                await self._do(batch)

    async def _do(self, batch: dict[asyncio.Future[Any], Any]) -> None:
        def work() -> list[Any]:
            try:
                return self._work(list(batch.values()))
            except Exception as error:
                return [error] * len(batch)

        results = await asyncio.to_thread(work)
        for future, result in zip(batch, results, strict=True):
            if future.cancelled():
                continue
            if isinstance(result, StopIteration):  # which a future refuses to hold
                future.set_exception(RuntimeError("A change raised StopIteration."))
            elif isinstance(result, Exception):
                future.set_exception(result)
            else:
                future.set_result(result)
