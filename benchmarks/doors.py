"""What MCP and the OpenAI endpoint add to a council made through the API.

The doors take turns in a shuffled order, so that a busy machine slows them alike. The target is
at most 5%, on a scripted model that takes 200 ms.
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable

import openai

from tests.councils import scripts
from tests.mcp.agents import over_http
from tests.servers import Server, environment
from tests.standins.openai import OpenAIStandIn
from unswayed import AsyncClient

DELAY = 0.2
WARM_UP = 2


async def measure(url: str, key: str, samples: int) -> dict[str, list[float]]:
    async with (
        AsyncClient(url, key) as client,
        over_http(url, key) as agent,
        openai.AsyncOpenAI(base_url=f"{url}/v1", api_key=key) as sdk,
    ):

        async def api(question: str) -> str:
            council = await client.start_council(question)
            async for event in client.events(council.id, council.last_event):
                if event.name in ("council.finished", "council.failed"):
                    break
            return (await client.get_council(council.id)).synthesis

        async def mcp(question: str) -> str:
            id = (await agent.ok("council", question=question))["id"]
            return (await agent.ok("wait", id=id))["report"]

        def chat(question: str, *, stream: bool) -> Awaitable:
            messages = [{"role": "user", "content": question}]
            return sdk.chat.completions.create(model="council", messages=messages, stream=stream)

        async def whole(question: str) -> str:
            return (await chat(question, stream=False)).choices[0].message.content

        async def streamed(question: str) -> str:
            chunks = await chat(question, stream=True)
            return "".join([chunk.choices[0].delta.content or "" async for chunk in chunks])

        doors: dict[str, Callable[[str], Awaitable[str]]] = {
            "API": api,
            "MCP": mcp,
            "OpenAI": whole,
            "OpenAI, streamed": streamed,
        }
        seconds: dict[str, list[float]] = {name: [] for name in doors}
        order = random.Random(1)
        for number in range(WARM_UP + samples):
            for name in order.sample(list(doors), len(doors)):
                began = time.perf_counter()
                answer = await doors[name](f"Which queue? ({name} {number})")
                seconds[name].append(time.perf_counter() - began)
                assert scripts.SYNTHESIS in answer
    return {name: taken[WARM_UP:] for name, taken in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=30)
    samples = parser.parse_args().samples
    with (
        tempfile.TemporaryDirectory() as home,
        OpenAIStandIn(scripts.council, DELAY) as model,
        Server(environment(home, model, UNSWAYED_DATABASE_URL="", UNSWAYED_URL="")) as server,
    ):
        seconds = asyncio.run(measure(server.url, server.root.key, samples))
    base = statistics.median(seconds["API"])
    print(f"{'door':18} median ms  quartiles  added")
    for name, taken in seconds.items():
        low, middle, high = (1000 * cut for cut in statistics.quantiles(taken))
        print(f"{name:18} {middle:9.0f}  {low:4.0f}-{high:<4.0f}  {middle / 1000 / base - 1:+.1%}")


if __name__ == "__main__":
    main()
