"""`unswayed serve` on SQLite, from each POST to its `council.finished` on the one event stream."""

import asyncio
import json
import os
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

import aiohttp

from benchmarks.engine import council
from benchmarks.engine.timing import Contender
from tests.servers import Server

_ENDINGS = (b"event: council.finished\n", b"event: council.failed\n")
_BODY = {
    "question": council.QUESTION,
    "personas": [{"name": name, "brief": brief} for name, brief in council.BRIEFS.items()],
}


def environment(url: str, folder: str) -> dict[str, str]:
    own = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none", "UNSWAYED_HOME": folder}
    return os.environ | own | {"UNSWAYED_MODEL": f"openai:{council.MODEL}"}


def contender(url: str, folder: str) -> AbstractAsyncContextManager[Contender]:
    return serving(environment(url, folder))


@asynccontextmanager
async def serving(env: dict[str, str]) -> AsyncIterator[Contender]:
    endings: dict[str, asyncio.Future[str]] = defaultdict(asyncio.Future)

    async def listen(stream: aiohttp.ClientResponse) -> None:
        async for line in stream.content:
            if line in _ENDINGS:
                event = json.loads((await stream.content.readline()).removeprefix(b"data:"))
                endings[event["subject"]].set_result(event["name"])

    async def hold() -> None:
        async with http.post("/api/councils", json=_BODY) as response:
            id = (await response.json())["id"]
        assert await endings[id] == "council.finished"

    with Server(env) as server:
        key = {"Authorization": f"Bearer {server.root.key}"}
        options = {"headers": key, "raise_for_status": True, "timeout": aiohttp.ClientTimeout()}
        async with aiohttp.ClientSession(server.url, **options) as http:
            listening = asyncio.create_task(listen(await http.get("/api/events")))
            yield Contender(hold, server.process.pid)
            listening.cancel()
