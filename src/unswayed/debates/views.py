"""Debates as their readers see them, in the same few queries however many there are."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from unswayed.attachments import service as attachments
from unswayed.crux.resources import Card, Room, TranscriptLine
from unswayed.debates.resources import Debate, DebateCard
from unswayed.debates.tables import candidates, debates, lines, messages, rooms
from unswayed.runs import service as runs
from unswayed.runs.resources import RunState
from unswayed.store.tables import events
from unswayed.store.tenant import Tx


def one(tx: Tx, id: str) -> Debate:
    return of(tx, tx.execute(sa.select(debates).where(debates.c.id == id)).mappings().all())[0]


def of(tx: Tx, rows: Sequence[sa.RowMapping]) -> list[Debate]:
    ids = [row["id"] for row in rows]
    states, usage = runs.states(tx, ids), runs.usage(tx, ids)
    said, seen, held = (_by(tx, table.c.debate_id, ids) for table in (messages, candidates, rooms))
    spoken = _by(tx, lines.c.room_id, sa.select(rooms.c.id).where(rooms.c.debate_id.in_(ids)))
    files = attachments.of(tx, ids)
    latest = events.c.id.in_([state.last_event for state in states.values()])
    times = {event.subject: event.at for event in tx.execute(sa.select(events).where(latest))}

    def debate(row: sa.RowMapping) -> Debate:
        id = row["id"]
        run, floor = states[id], row["progress"]["floor"]
        is_running, is_finished = run.status == "running", run.status == "finished"
        stopped_because = None if is_finished else run.error
        if row["progress"]["opened"]:
            typing = [floor["persona_id"]] if floor else []
        else:
            typing = [seat["id"] for seat in row["seats"]]
        return Debate.model_validate(
            {**row, **row["terms"], **run.model_dump()}
            | {
                "ended_because": None if is_running else stopped_because or row["ended_because"],
                "conclusion_error": run.error if is_finished else None,
                "no_room_because": _why_no_room(row, seen[id])
                if is_finished and not held[id]
                else None,
                "files": files[id],
                "snapshot": run.snapshot_id,
                "personas": row["seats"],
                "distinct_models": len({seat["model"] for seat in row["seats"] if seat["opening"]}),
                "typing": typing if is_running else [],
                "messages": said[id],
                "candidates": seen[id],
                "rooms": [_room(room, spoken[room["id"]], run, times[id]) for room in held[id]],
                "cards": _cards(held[id], spoken),
                "usage": usage[id],
            }
        )

    return [debate(row) for row in rows]


def card_of(debate: Debate, card: Card) -> DebateCard:
    names = {persona.id: persona.name for persona in debate.personas}
    return DebateCard(**dict(card), debate_id=debate.id, topic=debate.topic, names=names)


def _cards(held: list[dict[str, Any]], spoken: Mapping[str, object]) -> list[Card]:
    """A challenge's card takes the place of the one that was challenged."""
    made = [room for room in held if room["card"]]
    later = {room["challenges"]: room["card_id"] for room in made}
    return [
        Card.model_validate(
            room["card"]
            | {
                "transcript": spoken[room["id"]],
                "challenges": room["challenges"],
                "superseded_by": later.get(room["card_id"]),
            }
        )
        for room in made
    ]


def _why_no_room(row: sa.RowMapping, judged: list[dict[str, Any]]) -> str:
    if not row["terms"]["max_rooms"]:
        return "No rooms were allowed."
    if error := row["progress"].get("detector_error"):
        return f"The detector failed to judge {'some of ' * bool(judged)}the chat. {error}"
    if not judged:
        return "Too little was said to judge: it takes three messages, and all must be heard."
    strongest = max(judged, key=lambda one: one["confidence"])
    return f"No disagreement was strong enough for a room. {strongest['passed_over']}"


def _room(row: dict[str, Any], spoken: list[dict[str, Any]], run: RunState, at: datetime) -> Room:
    transcript = [TranscriptLine(**line) for line in spoken]
    opened_on = transcript[0].content if transcript else None
    shown = row | {
        "question": row["card"]["question"] if row["card"] else opened_on,
        "confirmed": [line.persona_id for line in transcript if line.confirms],
        "typing": [row["typing"]] if row["typing"] else [],
        "transcript": transcript,
    }
    if row["status"] == "running" and run.status != "running":
        # Only shown as stalled, since a retry takes it up at the same line.
        because = f"The debate stopped. {run.error}"
        shown |= {"status": "stalled", "stalled_because": because, "typing": [], "ended_at": at}
    return Room.model_validate(shown)


def _by(tx: Tx, parent: sa.Column[str], ids: Any) -> dict[str, list[dict[str, Any]]]:
    table = parent.table
    columns = [column for column in table.c if column.name != "background"]
    query = sa.select(*columns).where(parent.in_(ids)).order_by(parent, table.c.number)
    return tx.grouped(query, parent.name)
