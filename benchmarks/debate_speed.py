"""What a debate costs beyond its model, on a scripted model with a fixed delay."""

import asyncio
import os
from statistics import median

from benchmarks.staging import ALONE, stage, staged
from tests.debates.scripts import PERSONAS, TOPIC, playing, step
from tests.standins.openai import OpenAIStandIn
from unswayed.debates import rooms, service
from unswayed.debates.resources import Candidate, Debate, NewDebate
from unswayed.instance.instance import Instance
from unswayed.orgs.service import owner

DELAY = 0.2
REPEATS = 3


async def held(instance: Instance, id: str) -> Debate:
    caller = owner(instance)
    await instance.do("advance", caller.org.id, id, ALONE)
    debate = service.get(caller, id)
    assert debate.status == "finished", debate.ended_because
    return debate


async def seconds_for_rooms(instance: Instance, count: int) -> float:
    caller = owner(instance)
    briefs = {f"Seat {number}": "Argue." for number in range(2 * count)}
    state = staged(caller, TOPIC, briefs, [f"Point {number}." for number in range(2 * count)])
    with caller.tenant.write() as tx:
        for start in range(0, 2 * count, 2):
            posts = state.chat[start : start + 2]
            found = Candidate.model_construct(
                topic="drawdowns",
                personas=[post.persona_id for post in posts],
                messages=[post.id for post in posts],
            )
            rooms.open_for(tx, state, found)
    debate = await held(instance, state.id)
    assert len(debate.cards) == count
    return (max(room.ended_at for room in debate.rooms) - tx.now).total_seconds()


async def talk(instance: Instance, messages: int) -> Debate:
    new = NewDebate(topic=TOPIC, personas=PERSONAS, max_messages=messages, seed=1)
    return await held(instance, service.start(owner(instance), new).id)


async def main(model: OpenAIStandIn) -> None:
    async with stage("openai:scripted") as instance:
        await seconds_for_rooms(instance, 1)  # Loads the libraries.
        model.delay = DELAY
        one, three = [
            median([await seconds_for_rooms(instance, count) for _ in range(REPEATS)])
            for count in (1, 3)
        ]
        print(f"one room {one:.2f} s, three at once {three:.2f} s: {three / one:.2f} times")

        # With no delay, all the time is our own. No room opens, so the detector never rests.
        model.delay = 0
        for messages in (9, 30):
            calls = (await talk(instance, messages)).usage.calls
            print(f"{messages} messages: {calls / messages:.2f} calls for each")
        model.requests.clear()
        said = [message.timestamp for message in (await talk(instance, 300)).messages]
        turns = [n for n, request in enumerate(model.requests) if step(request) == "turn"]
        assert len(turns) == len(said) == 300, "Offering the floor made a call."
        tokens, seconds = [], []
        for last in (199, 299):
            asked = model.requests[turns[last - 100] + 1 : turns[last] + 1]
            tokens.append(sum(request.tokens for request in asked))
            seconds.append((said[last] - said[last - 100]).total_seconds())
        for name, (early, late) in {"tokens": tokens, "seconds": seconds}.items():
            figures = f"{early:,.1f} for 101 to 200, {late:,.1f} for 201 to 300"
            print(f"{name}: {figures}: {late / early:.2f} times")


if __name__ == "__main__":
    script = playing(detector={"confidence": 0.1}, comment={"message": ""})
    with OpenAIStandIn(script) as standin:
        os.environ.update(OPENAI_BASE_URL=standin.url, OPENAI_API_KEY="none")
        asyncio.run(main(standin))
