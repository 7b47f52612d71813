import asyncio
import random
from contextlib import aclosing

import pytest

from unswayed.store import feed

TOTAL = 60


@pytest.mark.anyio
@pytest.mark.parametrize("seed", range(5))
async def test_every_follower_gets_each_event_once_and_in_order(open_tenant, monkeypatch, seed):
    monkeypatch.setattr(feed, "BATCH", 4)
    monkeypatch.setattr(feed, "POLL_SECONDS", 0.01)
    chance, here, elsewhere = random.Random(seed), open_tenant(), open_tenant()

    async def write(tenant):
        for _ in range(TOTAL // 6):
            await asyncio.sleep(chance.random() / 50)
            await tenant.writing(lambda tx: [tx.emit("noted", subject) for subject in "aab"])

    async def follow(subject, wanted):
        """It dawdles, and often leaves and comes back with its cursor."""
        seen = []
        while len(seen) < wanted:
            await asyncio.sleep(chance.random() / 50)
            async with aclosing(here.feed.follow(subject, seen[-1] if seen else 0)) as events:
                async for event in events:
                    seen.append(event.id)
                    await asyncio.sleep(chance.choice([0, 0, 0, 0.02]))
                    if len(seen) == wanted or chance.random() < 0.1:
                        break
        return seen

    ids = range(1, TOTAL + 1)
    wanted = {None: list(ids), "a": [id for id in ids if id % 3], "b": list(ids[2::3])}
    followers = [follow(subject, len(expected)) for subject, expected in wanted.items()]
    async with asyncio.timeout(30):
        *seen, _, _ = await asyncio.gather(*followers, write(here), write(elsewhere))

    assert seen == list(wanted.values())
