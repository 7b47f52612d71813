"""What the channel's rules look at. Its size does not grow with the length of the debate."""

from collections.abc import Callable
from dataclasses import dataclass

import sqlalchemy as sa
from pydantic import BaseModel

from unswayed.debates.resources import DebateSeat, Message
from unswayed.debates.tables import debates, messages, rooms
from unswayed.debates.terms import Terms
from unswayed.errors import NotFound
from unswayed.runs.run import Run
from unswayed.store.tenant import Tx

RECENT = 40


class Post(Message):
    number: int

    @property
    def label(self) -> str:
        """Its name in a prompt, such as m12."""
        return f"m{self.number}"


class RoomHead(BaseModel):
    id: str
    number: int
    personas: list[str]
    status: str
    challenges: str | None
    depth: int
    source_messages: list[str]
    owed: list[str]
    card_id: str | None


class Offer(BaseModel):
    """A persona's turn to speak. It is stored, so a restart asks about the same messages."""

    persona_id: str
    upto: int
    card_id: str | None = None
    # The person's message that it is to answer.
    answers: str | None = None


class OwedAnswer(BaseModel):
    """A person's message waits for this persona, or with none for any."""

    message_id: str
    persona_id: str | None


class RoomFailure(BaseModel):
    error: str
    # The run's count of retries when a call failed. The next retry reopens the room.
    failed_in: int


class Progress(BaseModel):
    opened: bool = False
    floor: Offer | None = None
    offers: int = 0
    last_offered: str | None = None
    # Messages by personas: all of them, and those that the detector has seen.
    said: int = 0
    judged: int = 0
    # For each persona, the latest message that it let pass.
    passed: dict[str, int] = {}
    offered: list[str] = []
    owed_answers: list[OwedAnswer] = []
    # Personas that the detector found opposed, but in too few messages for a room.
    nearly_opposed: list[str] = []
    detector_error: str | None = None
    warnings: list[str] = []
    failed_rooms: dict[str, RoomFailure] = {}


@dataclass
class State:
    id: str
    topic: str
    terms: Terms
    personas: list[DebateSeat]
    progress: Progress
    recent: list[Post]
    rooms: list[RoomHead]

    @property
    def last_number(self) -> int:
        return self.recent[-1].number if self.recent else 0

    @property
    def chat(self) -> list[Post]:
        return [post for post in self.recent if post.kind != "notice"]

    @property
    def names(self) -> dict[str, str]:
        return {persona.id: persona.name for persona in self.personas}

    @property
    def open_rooms(self) -> list[RoomHead]:
        return [room for room in self.rooms if room.status == "running"]

    @property
    def working(self) -> list[DebateSeat]:
        return [persona for persona in self.personas if persona.error is None]

    @property
    def outside(self) -> list[DebateSeat]:
        inside = {id for room in self.open_rooms for id in room.personas}
        return [persona for persona in self.working if persona.id not in inside]

    @property
    def unheard(self) -> list[DebateSeat]:
        """Those who have yet to be offered the floor."""
        heard = {*self.progress.offered, *(post.persona_id for post in self.recent)}
        return [persona for persona in self.outside if persona.id not in heard]

    def persona(self, id: str) -> DebateSeat:
        return next(persona for persona in self.personas if persona.id == id)

    def room_of(self, card_id: str) -> RoomHead:
        return next(room for room in self.rooms if room.card_id == card_id)


_ID = sa.bindparam("id", type_=sa.Text)
_DEBATE = sa.select(debates).where(debates.c.id == _ID)
_RECENT = (
    sa.select(messages)
    .where(messages.c.debate_id == _ID)
    .order_by(messages.c.number.desc())
    .limit(RECENT)
)
_ROOMS = (
    sa.select(*(rooms.c[name] for name in RoomHead.model_fields))
    .where(rooms.c.debate_id == _ID)
    .order_by(rooms.c.number)
)


def load(tx: Tx, id: str) -> State:
    key = {"id": id}
    row = tx.execute(_DEBATE, key).first()
    if row is None:
        raise NotFound(f"There is no debate {id!r}.")
    return State(
        id=id,
        topic=row.topic,
        terms=Terms(**row.terms),
        personas=[DebateSeat(**seat) for seat in row.seats],
        progress=Progress(**row.progress),
        recent=[Post(**post) for post in tx.execute(_RECENT, key).mappings()][::-1],
        rooms=[RoomHead(**room) for room in tx.execute(_ROOMS, key).mappings()],
    )


def save(tx: Tx, state: State) -> None:
    seats = [persona.model_dump() for persona in state.personas]
    changed = {"seats": seats, "progress": state.progress.model_dump()}
    tx.execute(debates.update().where(debates.c.id == state.id), changed)


async def change(run: Run, edit: Callable[[Tx, State], None]) -> State:
    """Load, edit and save in one transaction, since rooms and people write at the same time."""

    def apply(tx: Tx) -> State:
        state = load(tx, run.id)
        edit(tx, state)
        save(tx, state)
        return state

    return await run.write(apply)
