import asyncio
import random
from contextlib import AsyncExitStack

import pytest

from unswayed.models.concurrency import ConcurrencyLimit

pytestmark = pytest.mark.anyio


async def most_at_once(limit, calls, cancel=lambda tasks: None):
    seen = [0]

    async def call(number):
        async with limit.turn(str(number % 3)):
            seen.append(limit.in_flight)
            await asyncio.sleep(0)

    tasks = [asyncio.create_task(call(number)) for number in range(calls)]
    while not all(task.done() for task in tasks):
        await asyncio.sleep(0)
        cancel(tasks)
    return max(seen)


@pytest.mark.parametrize("seed", range(10))
async def test_no_place_is_lost_or_gained_whenever_calls_are_cancelled(seed):
    limit, dice = ConcurrencyLimit(3), random.Random(seed)

    assert await most_at_once(limit, 30, lambda tasks: dice.choice(tasks).cancel()) == 3
    assert limit.in_flight == 0
    assert await most_at_once(limit, 9) == 3


async def test_a_narrowed_limit_widens_again_once_it_is_calm(monkeypatch):
    limit = ConcurrencyLimit(4)
    async with AsyncExitStack() as held:
        for _ in range(3):
            await held.enter_async_context(limit.turn(""))
        limit.narrow()
    limit.widen()
    assert await most_at_once(limit, 9) == 2

    monkeypatch.setattr("unswayed.models.concurrency.CALM_SECONDS", -1)
    for _ in range(9):
        limit.widen()
    assert await most_at_once(limit, 9) == 4
