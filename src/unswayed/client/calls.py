"""What every group of client methods is built on."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any, Self, TypeVar
from urllib.parse import quote

import httpx2
from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from unswayed import settings
from unswayed.client.connection import Connection, Remote, checked, chosen_key
from unswayed.errors import NotFound, WrongServer
from unswayed.store.resources import Event

Resource = TypeVar("Resource", bound=BaseModel)
# For a request that waits for a model.
PATIENT: dict[str, Any] = {"extensions": {"timeout": {"connect": 10, "read": 3600}}}


def route(template: str, *ids: str) -> str:
    """Fills in a path. Each id is escaped, so it stays one segment whatever it holds."""
    if not all(id.strip(".") for id in ids):
        raise NotFound("The id is empty.")
    return template.format(*(quote(id, safe="", errors="replace") for id in ids))


def given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


class AsyncCalls:
    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        on_download: Callable[[str], None] | None = None,
        outside_agent: bool = False,
        connection: Connection | None = None,
    ) -> None:
        """With no URL here or in UNSWAYED_URL, the client works on the data folder.

        There, `on_download` is told a model's name before it is fetched, and with no key the
        client acts as the owner, or as MCP's `outside_agent`. A `connection` replaces all else.
        """
        self._connection = connection
        self._opening = asyncio.Lock()
        self.is_local = self.is_keyless = False
        if connection is None:
            found = settings.load()
            key, url = chosen_key(found, url, key), url or found.url
            self.is_local, self.is_keyless = not url, not key

            def connect(loop: asyncio.AbstractEventLoop) -> Connection:
                if url:
                    return Remote(url, key)
                from unswayed.client.local import DataFolder

                return DataFolder(found, key, loop, on_download, outside_agent=outside_agent)

            self._connect = connect

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """On the data folder this interrupts unfinished runs, which `retry` resumes."""
        connection, self._connection = self._connection, None
        if connection:
            await connection.aclose()

    async def events(self, subject: str | None = None, after: int = 0) -> AsyncGenerator[Event]:
        """The events of a proposal, debate or council, or of the organisation: past, then live."""
        async with aclosing((await self._connected()).events(subject, after)) as events:
            async for event in events:
                yield event

    async def _connected(self) -> Connection:
        if self._connection is None:
            async with self._opening:
                if self._connection is None:
                    loop = asyncio.get_running_loop()
                    self._connection = await asyncio.to_thread(self._connect, loop)
        return self._connection

    async def _send(
        self, method: str, path: str, body: dict[str, Any] | None = None, **options: Any
    ) -> httpx2.Response:
        if body is not None:
            options["content"] = json.dumps(body, default=to_jsonable_python)
            options["headers"] = options.get("headers", {}) | {"Content-Type": "application/json"}
        request = httpx2.Request(method, path, **options)
        return checked(await (await self._connected()).request(request))

    async def _one(
        self,
        shape: type[Resource],
        method: str,
        path: str,
        body: dict[str, Any] | None = None,
        **options: Any,
    ) -> Resource:
        return _read(shape, (await self._send(method, path, body, **options)).json())

    async def _many(
        self, shape: type[Resource], path: str, limit: int | None = None, **params: Any
    ) -> list[Resource]:
        """Follows the pages to the end, or to `limit` items."""
        found: list[Resource] = []
        params = given(**params, limit=min(limit or 200, 200))
        while True:
            response = await self._send("GET", path, params=params)
            found += [_read(shape, item) for item in response.json()]
            if "next" not in response.links or (limit and len(found) >= limit):
                return found[:limit]
            params["after"] = httpx2.URL(response.links["next"]["url"]).params["after"]


def _read(shape: type[Resource], value: Any) -> Resource:
    try:
        return shape.model_validate(value)
    except ValidationError:
        raise WrongServer("The answer is not one that Unswayed gives. Check the URL.") from None
