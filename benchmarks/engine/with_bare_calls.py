"""The eleven calls and nothing else: no library for models, and nothing saved."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp

from benchmarks.engine import council
from benchmarks.engine.timing import Contender

_RANKING = {"name": "Ranking", "schema": council.Ranking.model_json_schema()}


@asynccontextmanager
async def contender(url: str, folder: str) -> AsyncIterator[Contender]:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:

        async def call(brief: str, task: str, **more: object) -> str:
            messages = [{"role": "system", "content": brief}, {"role": "user", "content": task}]
            body = {"model": council.MODEL, "messages": messages, **more}
            async with http.post(f"{url}/chat/completions", json=body) as response:
                return (await response.json())["choices"][0]["message"]["content"]

        async def hold() -> None:
            briefs, shape = council.BRIEFS, {"type": "json_schema", "json_schema": _RANKING}
            said = await asyncio.gather(*(call(one, council.QUESTION) for one in briefs.values()))
            answers = dict(zip(briefs, said, strict=True))
            rankings = await asyncio.gather(
                *(
                    call(brief, council.to_rank(member, answers), response_format=shape)
                    for member, brief in briefs.items()
                )
            )
            assert await call("You chair.", council.to_synthesise(answers, rankings))

        yield Contender(hold)
