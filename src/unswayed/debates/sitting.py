"""Holds one of a debate's rooms: each line is stored as it comes, and only the card goes back."""

from dataclasses import dataclass

import sqlalchemy as sa

from unswayed.catalog.resources import Seat
from unswayed.crux.evidence import Evidence
from unswayed.crux.resources import Card, Phase, TranscriptLine
from unswayed.crux.room import RoomResult, hold
from unswayed.crux.talk import Setting
from unswayed.debates import channel, reading
from unswayed.debates.state import RoomFailure, RoomHead, State, change
from unswayed.debates.tables import lines, rooms
from unswayed.runs.run import Run
from unswayed.store.tenant import Tx


@dataclass
class _Record:
    run: Run
    room_id: str
    # The lines from before a restart, which the room does not write again.
    stored: int

    async def typing(self, number: int, phase: Phase, seat: Seat) -> None:
        def note(tx: Tx) -> None:
            _update(tx, self.room_id, phase=phase, typing=seat.id)
            tx.emit("persona.typing", self.run.id, persona_id=seat.id, room_id=self.room_id)

        if number >= self.stored:
            await self.run.write(note)

    async def line(self, number: int, line: TranscriptLine) -> None:
        def store(tx: Tx) -> None:
            row = line.model_dump() | {"room_id": self.room_id}
            tx.execute(lines.insert(), row | {"number": number})
            tx.emit("line.added", self.run.id, **row)

        if number >= self.stored:
            await self.run.write(store)


async def sit(run: Run, state: State, evidence: Evidence, room: RoomHead) -> None:
    head = sa.select(rooms).where(rooms.c.id == room.id)
    said = sa.select(lines).where(lines.c.room_id == room.id).order_by(lines.c.number)
    row, stored, memories = await run.read(
        lambda tx: (
            tx.execute(head).one(),
            [TranscriptLine(**one) for one in tx.execute(said).mappings()],
            {id: reading.memories(tx, state, id) for id in room.personas},
        )
    )
    setting = Setting(
        path=f"room/{room.number}",
        topic=state.topic,
        subject=row.topic,
        background=lambda profile: channel.for_a_room(
            profile, state.topic, row.background, evidence.tokens(profile)
        ),
        seats=[state.persona(id) for id in room.personas],
        views=row.views,
        challenge=row.challenge,
        challenged=state.room_of(room.challenges).personas if room.challenges else (),
        evidence=evidence,
        memories=memories,
        seed=state.terms.seed,
    )
    record = _Record(run, room.id, len(stored))
    outcome = await hold(run, setting, room.id, room.source_messages, record, stored)
    await change(run, lambda tx, state: _close(tx, state, room, outcome, run.retries))


def reopen_failed(tx: Tx, state: State, retries: int) -> None:
    """Reopens the rooms in which a call failed before the last retry."""
    failed = state.progress.failed_rooms
    for room in state.rooms:
        if room.id in failed and failed[room.id].failed_in != retries:
            del failed[room.id]
            room.status = "running"
            _update(tx, room.id, status=room.status, stalled_because=None, ended_at=None)
            tx.emit("room.reopened", state.id, room_id=room.id)
            channel.post(tx, state, "notice", f"The room of {_who(state, room)} goes on.")


def _close(tx: Tx, state: State, room: RoomHead, outcome: RoomResult, retries: int) -> None:
    _update(tx, room.id, phase=outcome.phase, typing=None, ended_at=tx.now)
    if card := outcome.card:
        owed = [id for id in state.names if id not in room.personas]
        card.challenges = room.challenges
        kept = card.model_dump(exclude={"transcript", "superseded_by"})
        _update(tx, room.id, status="finished", card_id=card.id, card=kept, owed=owed)
        tx.emit("room.finished", state.id, room_id=room.id, card_id=card.id)
        tx.emit("card.posted", state.id, **kept)
        challenge = room.source_messages[0] if room.challenges else None
        said = _as_message(card, state.names)
        channel.post(tx, state, "card", said, card_id=card.id, reply_to=challenge)
    else:
        because = outcome.stalled_because
        _update(tx, room.id, status="stalled", stalled_because=because)
        tx.emit("room.stalled", state.id, room_id=room.id, phase=outcome.phase, because=because)
        stalled = f"The room of {_who(state, room)} stalled at the {outcome.phase}. {because}"
        notice = " ".join(stalled.split())
        channel.post(tx, state, "notice", notice)
        if outcome.can_go_on:
            state.progress.failed_rooms[room.id] = RoomFailure(error=notice, failed_in=retries)


def _as_message(card: Card, names: dict[str, str]) -> str:
    sides = (
        f"{names[id]} says {side.position}. {side.reasoning} {side.falsifier}"
        for id, side in card.personas.items()
    )
    cause = f"Root cause ({card.disagreement_type}): {card.diagnosis}"
    answers = (f"{names[id]} answers the challenge: {text}" for id, text in card.answers.items())
    ending = {"Resolved": card.resolution, "Next test": card.next_test}
    rest = (f"{label}: {text}" for label, text in ending.items() if text)
    return "\n".join([f"Crux: {card.question}", *answers, *sides, cause, *rest])


def _who(state: State, room: RoomHead) -> str:
    return " and ".join(state.names[id] for id in room.personas)


def _update(tx: Tx, room_id: str, **values: object) -> None:
    tx.execute(rooms.update().where(rooms.c.id == room_id), values)
