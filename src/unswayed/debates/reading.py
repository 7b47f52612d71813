"""What a debate's personas have to read besides the chat."""

from dataclasses import replace

import sqlalchemy as sa

from unswayed.attachments import service as attachments
from unswayed.crux.evidence import Evidence
from unswayed.debates.resources import DebateSeat
from unswayed.debates.state import State
from unswayed.debates.tables import lines, rooms
from unswayed.runs.run import Run
from unswayed.store.tenant import Tx

# A prompt must not grow with the debate.
REMEMBERED_LINES = 12


async def evidence(run: Run, state: State) -> Evidence:
    def load(tx: Tx) -> Evidence:
        attached = attachments.of(tx, [state.id])[state.id]
        return documents(tx, state.personas, [file.id for file in attached])

    return replace(await run.read(load), snapshot=await run.snapshot(), topic=state.topic)


def documents(tx: Tx, personas: list[DebateSeat], ids: list[str]) -> Evidence:
    """`ids` are of all the debate's files, the personas' own among them."""
    own = {persona.id: attachments.uploaded(tx, persona.files) for persona in personas}
    private = {id for persona in personas for id in persona.files}
    return Evidence(attachments.uploaded(tx, [id for id in ids if id not in private]), own)


def memories(tx: Tx, state: State, persona_id: str) -> list[str]:
    """What it said in its rooms that have ended, but for its cases for others' views."""
    query = (
        sa.select(lines.c.content)
        .join(rooms)
        .where(rooms.c.debate_id == state.id, rooms.c.status != "running")
        .where(lines.c.persona_id == persona_id, lines.c.phase != "steelman")
        .order_by(rooms.c.number.desc(), lines.c.number.desc())
    )
    has_sat = any(persona_id in room.personas for room in state.rooms)
    return list(tx.execute(query.limit(REMEMBERED_LINES)).scalars())[::-1] if has_sat else []
