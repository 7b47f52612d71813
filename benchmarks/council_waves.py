"""A council's calls, waves and time on a scripted model, against the same calls made bare."""

import argparse
import asyncio
import os
import time
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import aiohttp

from tests.councils import scripts
from tests.servers import MODEL, environment
from tests.standins.openai import Answer, OpenAIStandIn, Raw, Request
from unswayed.client import Client

WORD_SECONDS = 0.02
ENDINGS = ("council.finished", "council.failed")


async def bare(model: OpenAIStandIn, requests: list[Request], repeats: int) -> float:
    async def call(request: Request) -> None:
        async with http.post(model.url + model.route, json=request.body) as response:
            await response.read()

    taken = []
    async with aiohttp.ClientSession() as http:
        for _ in range(repeats):
            started = time.perf_counter()
            for stage in ("answer", "ranking", "synthesis"):
                await asyncio.gather(*(call(r) for r in requests if scripts.stage(r) == stage))
            taken.append(time.perf_counter() - started)
    return median(taken)


def waves(client: Client, model: OpenAIStandIn, members: int, repeats: int) -> None:
    arrivals: list[float] = []

    def script(request: Request) -> object:
        arrivals.append(time.perf_counter())
        return scripts.council(request)

    model.script, taken = script, []
    for _ in range(repeats + 1):
        model.requests.clear()
        arrivals.clear()
        started = time.perf_counter()
        id = client.start_council("Which queue should we use?", models=[MODEL] * members).id
        next(event for event in client.events(id) if event.name in ENDINGS)
        council = client.get_council(id)
        taken.append(time.perf_counter() - started)
        assert council.synthesis, council.error
    count = 1 + sum(later - sooner > model.delay * 0.9 for sooner, later in pairwise(arrivals))
    ours, ideal = median(taken[1:]), asyncio.run(bare(model, list(model.requests), repeats))
    print(
        f"{members:2} members: {council.usage.calls:2} calls in {count} waves, "
        f"{ours * 1000:.0f} ms against {ideal * 1000:.0f} bare: {ours / ideal:.2f}"
    )


def stream(client: Client, model: OpenAIStandIn) -> None:
    sent: list[float] = []

    def slowly(request: Request) -> Iterator[bytes]:
        for chunk in model.events(Answer("A few more words" * 500), request):
            sent.append(time.perf_counter())
            yield chunk

    model.script = scripts.playing(synthesis=lambda r: Raw(slowly(r), pause=WORD_SECONDS))
    events = client.follow(client.start_council("Which queue should we use?").id)
    heard = [time.perf_counter() for event in events if event.name == "synthesis.delta"]
    print(
        f"a synthesis of 500 pieces in {sent[-1] - sent[0]:.0f} s: {len(heard)} events, "
        f"the first {(heard[0] - sent[1]) * 1000:.0f} ms after the model's first words"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--delay", type=float, default=0.2, help="Seconds for each call.")
    parser.add_argument("--repeats", type=int, default=7)
    given = parser.parse_args()
    with (
        TemporaryDirectory() as home,
        OpenAIStandIn(scripts.council, given.delay) as model,
        patch.dict(os.environ, environment(home, model, UNSWAYED_URL="", UNSWAYED_DATABASE_URL="")),
        Client() as client,
    ):
        for members in (3, 5, 12):
            waves(client, model, members, given.repeats)
        stream(client, model)
    print(f"load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
