"""The API in this process: on the data folder, or inside a server."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any

import httpx2
from fastapi import FastAPI

from unswayed.api.access import Gate
from unswayed.api.app import create_app
from unswayed.client.connection import credentials
from unswayed.instance.inline import Inline
from unswayed.orgs import service as orgs
from unswayed.runs import events as visible_events
from unswayed.runs import service as runs
from unswayed.settings import Settings
from unswayed.store.resources import Event


class InProcess:
    """Calls an application that someone else runs."""

    def __init__(
        self, app: FastAPI, key: str | None, origin: str = "http://127.0.0.1:8000"
    ) -> None:
        self._gate: Gate = app.state.gate
        self._key = key
        self._headers = credentials(key)
        self._origin = origin
        self._transport = httpx2.ASGITransport(app)

    async def request(self, request: httpx2.Request) -> httpx2.Response:
        outgoing = httpx2.Request(
            request.method,
            f"{self._origin}{request.url}",
            headers={**request.headers, **self._headers},
            content=request.read(),
        )
        response = await self._transport.handle_async_request(outgoing)
        response.request = outgoing
        await response.aread()
        return response

    async def events(self, subject: str | None, after: int) -> AsyncGenerator[Event]:
        # The transport would hold a stream back until it ended, so this reads the feed itself.
        caller = await asyncio.to_thread(self._gate.admit, self._key, "")
        if subject:
            await asyncio.to_thread(runs.get, caller, subject)
        async with aclosing(visible_events.follow(caller, subject, after)) as events:
            async for event in events:
                yield event

    async def aclose(self) -> None:
        await self._transport.aclose()


class DataFolder(InProcess):
    """Does the model work itself, as the key's agent. With no key, as the owner or MCP's agent."""

    def __init__(
        self,
        settings: Settings,
        key: str | None,
        loop: asyncio.AbstractEventLoop,
        on_download: Callable[[str], None] | None,
        *,
        outside_agent: bool,
    ) -> None:
        self._inline = Inline(settings, loop)
        if on_download:
            self._inline.instance.on_download = on_download
        keyless = orgs.mcp_agent if outside_agent else orgs.owner
        super().__init__(create_app(self._inline.instance, keyless=keyless), key)
        self._inline.catch_up()

    async def events(self, subject: str | None, after: int) -> AsyncGenerator[Event]:
        broken = self._inline.broken
        async with aclosing(super().events(subject, after)) as events:
            while True:
                arriving = asyncio.ensure_future(anext(events))
                either: list[asyncio.Future[Any]] = [arriving, broken]
                try:
                    await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                finally:
                    arriving.cancel()
                    await asyncio.wait([arriving])
                if arriving.cancelled():
                    raise broken.result()
                yield arriving.result()

    async def aclose(self) -> None:
        await self._inline.aclose()
