"""A debate: sealed openings, then the channel, with its rooms beside it, and a conclusion."""

import asyncio
from functools import partial

from unswayed.crux.evidence import Evidence
from unswayed.debates import concluding, detector, floor, openings, reading, sitting, turns
from unswayed.debates.state import State, change, load
from unswayed.debates.tables import debates
from unswayed.runs.run import Failed, Run
from unswayed.store.tenant import Tx

# While the channel waits for a room, it looks this often for what people have posted.
LISTEN_SECONDS = 0.5


async def advance(run: Run) -> None:
    state = await change(run, partial(_readmit, retries=run.retries))
    evidence = await reading.evidence(run, state)
    await openings.commit(run, state, evidence)
    sittings: dict[str, asyncio.Task[None]] = {}
    try:
        while True:
            state = await run.read(lambda tx: load(tx, run.id))
            for room in state.open_rooms:
                if room.id not in sittings:
                    sittings[room.id] = asyncio.create_task(sitting.sit(run, state, evidence, room))
            if await _step(run, state, evidence):
                continue
            if not state.open_rooms:
                return await _end(run, state)
            await _wait([sittings[room.id] for room in state.open_rooms])
    finally:
        for task in sittings.values():
            task.cancel()
        await asyncio.gather(*sittings.values(), return_exceptions=True)


async def _step(run: Run, state: State, evidence: Evidence) -> bool:
    """Do the next thing that is due in the channel, if there is one."""
    offer = state.progress.floor
    if offer is None:
        offer = floor.next_offer(state)
        if not (offer and offer.answers) and detector.is_due(state, silent=offer is None):
            await detector.look(run, state)
            return True
        if offer is None:
            return False
        await change(run, partial(turns.give, offer=offer))
    await turns.take(run, state, evidence, offer)
    return True


async def _wait(sittings: list[asyncio.Task[None]]) -> None:
    done, _ = await asyncio.wait(sittings, timeout=LISTEN_SECONDS, return_when="FIRST_COMPLETED")
    for task in done:
        task.result()


def _readmit(tx: Tx, state: State, retries: int) -> None:
    for persona in state.personas:
        if persona.failed_in != retries:
            persona.error = persona.failed_in = None
    sitting.reopen_failed(tx, state, retries)


async def _end(run: Run, state: State) -> None:
    if failed := state.progress.failed_rooms:
        raise Failed(" ".join(room.error for room in failed.values()))
    if floor.is_full(state):
        because = f"It reached its cap on messages, {state.terms.max_messages}."
    elif len(state.working) < 2:
        causes = " ".join(f"{p.name}: {p.error}" for p in state.personas if p.error)
        raise Failed(f"Fewer than two personas are left. {causes}")
    else:
        because = "A whole lap brought nothing new."
    ending = debates.update().where(debates.c.id == run.id).values(ended_because=because)
    await run.write(lambda tx: tx.execute(ending))
    await concluding.write(run, state)
