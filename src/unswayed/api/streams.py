"""Events for one reader, for as long as the server runs and the reader's key holds."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing

from fastapi import Request

from unswayed.errors import UnswayedError
from unswayed.orgs.callers import Caller
from unswayed.runs import events as visible_events
from unswayed.store.resources import Event

RECHECK_SECONDS = 15
_ACCESS_EVENTS = ("agent.changed", "key.renewed", "key.revoked")


async def follow(
    request: Request, caller: Caller, recheck: Callable[[], object], subject: str | None, after: int
) -> AsyncGenerator[Event]:
    """Yields the events that the caller sees. `recheck` raises once their access has ended."""
    waiting: asyncio.Queue[Event | None] = asyncio.Queue(maxsize=100)

    async def pump() -> None:
        async with aclosing(visible_events.follow(caller, subject, after)) as events:
            async for event in events:
                await waiting.put(event)

    async def watch_access() -> None:
        # The key may have gone since the request began, so this starts from the log's start.
        async with aclosing(caller.tenant.feed.follow(caller.agent.id)) as events:
            async for event in events:
                if event.name in _ACCESS_EVENTS:
                    await asyncio.to_thread(recheck)

    async def watch_expiry() -> None:
        while True:
            await asyncio.sleep(RECHECK_SECONDS)
            await asyncio.to_thread(recheck)

    stopping: asyncio.Event = request.app.state.stopping
    tasks = [
        asyncio.create_task(work)
        for work in (pump(), watch_access(), watch_expiry(), stopping.wait())
    ]

    def end(task: asyncio.Task[object]) -> None:
        error = None if task.cancelled() else task.exception()
        while not waiting.empty():
            waiting.get_nowait()
        tasks[0].cancel()
        waiting.put_nowait(None)
        if error and not isinstance(error, UnswayedError):
            raise error

    for task in tasks:
        task.add_done_callback(end)
    try:
        while event := await waiting.get():
            yield event
    finally:
        for task in tasks:
            task.cancel()
