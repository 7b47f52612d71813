import asyncio
import random
from contextlib import AsyncExitStack

import pytest

from unswayed.models import lanes
from unswayed.models.lanes import Lane

pytestmark = pytest.mark.anyio


async def most_at_once(lane, calls, cancel=lambda tasks: None):
    seen = [0]

    async def call(number):
        async with lane.turn(str(number % 3)):
            seen.append(lane.in_flight)
            await asyncio.sleep(0)

    tasks = [asyncio.create_task(call(number)) for number in range(calls)]
    while not all(task.done() for task in tasks):
        await asyncio.sleep(0)
        cancel(tasks)
    return max(seen)


@pytest.mark.parametrize("seed", range(10))
async def test_no_place_is_lost_or_gained_whenever_calls_are_cancelled(seed):
    lane, dice = Lane(3), random.Random(seed)

    assert await most_at_once(lane, 30, lambda tasks: dice.choice(tasks).cancel()) == 3
    assert lane.in_flight == 0
    assert await most_at_once(lane, 9) == 3


async def test_a_narrowed_lane_widens_again_once_it_is_calm(monkeypatch):
    lane = Lane(4)
    async with AsyncExitStack() as held:
        for _ in range(3):
            await held.enter_async_context(lane.turn(""))
        lane.narrow()
    lane.widen()
    assert await most_at_once(lane, 9) == 2

    monkeypatch.setattr(lanes, "CALM_SECONDS", -1)
    for _ in range(9):
        lane.widen()
    assert await most_at_once(lane, 9) == 4
