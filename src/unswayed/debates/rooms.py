"""When a debate's rooms may open, and what they start with."""

from collections.abc import Iterable

import sqlalchemy as sa

from unswayed.debates import channel
from unswayed.debates.resources import Candidate
from unswayed.debates.state import Post, RoomHead, State
from unswayed.debates.tables import rooms
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx


def may_detect(state: State) -> bool:
    detected = sum(room.challenges is None for room in state.rooms)
    return detected < state.terms.max_detected and not _at_cap(state)


def is_open_for(state: State, personas: Iterable[str]) -> bool:
    return set(personas) in [set(room.personas) for room in state.open_rooms]


def why_no_challenge(state: State, card_id: str, challenger: str) -> str | None:
    """Why a persona's challenge opens no room. A person's is held to neither cap."""
    room = state.room_of(card_id)
    if _at_cap(state):
        return "the debate is at its cap on rooms"
    if room.depth >= state.terms.max_depth:
        return "the debate is at its cap on challenges to challenges"
    if is_open_for(state, [challenger, *room.personas]):
        return "these personas already share one"
    return None


def open_for(tx: Tx, state: State, candidate: Candidate) -> str:
    sources = [post for post in state.chat if post.id in candidate.messages]
    views = {
        id: " ".join([post.content for post in sources if post.persona_id == id][:2])
        for id in candidate.personas
    }
    return _open(tx, state, candidate.topic, views, candidate.messages)


def open_challenge(tx: Tx, state: State, card_id: str, challenge: Post) -> str:
    """Opens a room on a card. A persona who challenges sits first, and so puts the question."""
    room, posted = state.room_of(card_id), channel.card_post(tx, state, card_id)
    card = tx.execute(sa.select(rooms.c.card).where(rooms.c.id == room.id)).scalar_one()
    challenger = {challenge.persona_id: challenge.content} if challenge.persona_id else {}
    views = challenger | {id: card["personas"][id]["reasoning"] for id in room.personas}
    said = f"{challenge.author} challenges their earlier card: {challenge.content}"
    if posted not in channel.window(state, state.last_number):
        said = f"[{posted.label}] {posted.content}\n{said}"
    return _open(
        tx,
        state,
        card["question"],
        views,
        [challenge.id],
        challenges=card_id,
        depth=room.depth + 1 if challenger else 0,
        challenge=said,
    )


def offered(tx: Tx, room: RoomHead, persona_id: str) -> None:
    room.owed.remove(persona_id)
    tx.execute(rooms.update().where(rooms.c.id == room.id), {"owed": room.owed})


def _at_cap(state: State) -> bool:
    by_people = sum(room.challenges is not None and room.depth == 0 for room in state.rooms)
    return len(state.rooms) - by_people >= state.terms.max_rooms


def _open(
    tx: Tx,
    state: State,
    topic: str,
    views: dict[str, str],
    sources: list[str],
    *,
    challenges: str | None = None,
    depth: int = 0,
    challenge: str | None = None,
) -> str:
    head = RoomHead(
        id=new_id(),
        number=len(state.rooms) + 1,
        personas=list(views),
        status="running",
        challenges=challenges,
        depth=depth,
        source_messages=sources,
        owed=[],
        card_id=None,
    )
    rest = {
        "debate_id": state.id,
        "topic": topic,
        "phase": "entry",
        "started_at": tx.now,
        "challenge": challenge,
        "views": views,
        "background": "\n".join(channel.transcript(channel.window(state, state.last_number))),
    }
    tx.execute(rooms.insert(), head.model_dump() | rest)
    state.rooms.append(head)
    shown = head.model_dump(include={"number", "personas", "challenges"})
    tx.emit("room.opened", state.id, room_id=head.id, topic=topic, **shown)
    return head.id
