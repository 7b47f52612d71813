"""The embedded models that are running, each started by its first call."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from unswayed.errors import Unavailable
from unswayed.models.embedded import weights
from unswayed.models.embedded.known import KNOWN, WINDOW
from unswayed.models.embedded.server import Server, Turn


class Embedded:
    """Belongs to one event loop. A name is a hub name or a GGUF file, without `local:`."""

    def __init__(self, chosen_window: Callable[[str], int | None] = lambda name: None) -> None:
        self._chosen_window = chosen_window
        self._starts: dict[str, asyncio.Task[Server]] = {}

    @asynccontextmanager
    async def turn(
        self, name: str, shared_text: str, own_tokens: int = 1280
    ) -> AsyncIterator[Turn]:
        """Wait for a slot that has read `shared_text`, and hold it for one chat request.

        `own_tokens` is the room to keep for the request's task and reply.
        """
        server = await self._server(name)
        async with server.turn(shared_text, own_tokens) as turn:
            yield turn

    async def window(self, name: str) -> int:
        """How many tokens a call may have, reply included. An unknown model is started to see."""
        return KNOWN[name].window if name in KNOWN else (await self._server(name)).window

    async def aclose(self) -> None:
        starts, self._starts = self._starts.values(), {}
        for start in starts:
            start.cancel()
        for server in await asyncio.gather(*starts, return_exceptions=True):
            if isinstance(server, Server):
                await server.stop()

    async def _server(self, name: str) -> Server:
        # All who ask meanwhile share one start, and so one failure.
        start, window = self._starts.get(name), self._chosen_window(name) or WINDOW
        if start is None:
            start = self._starts[name] = asyncio.create_task(_start(name, window, None))
        elif start.done():
            server = None if start.cancelled() or start.exception() else start.result()
            if not (server and server.process.is_alive):
                start = self._starts[name] = asyncio.create_task(_start(name, window, server))
        return await asyncio.shield(start)


async def _start(name: str, window: int, crashed: Server | None) -> Server:
    if crashed:
        await crashed.stop()
    given_up = threading.Event()

    def check() -> None:
        if given_up.is_set():
            raise Unavailable(f"The download of {name} was stopped.")

    try:
        path = await asyncio.to_thread(weights.fetch, name, check=check)
    finally:
        given_up.set()
    return await Server.start(path, KNOWN[name].template if name in KNOWN else "", window)
