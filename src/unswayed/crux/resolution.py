"""Each gives a position, a reason and a falsifier. Those who now agree must say what changed."""

from collections.abc import Sequence
from typing import Literal

import regex
from pydantic import BaseModel

from unswayed.catalog.resources import Seat
from unswayed.crux import next_test
from unswayed.crux.entry import SettleQuestion
from unswayed.crux.resources import Position, Side
from unswayed.crux.talk import Stalled, Step, Talk
from unswayed.models.replies import Unusable
from unswayed.text.substance import has_substance, only_defers

_UNMOVABLE = regex.compile(
    r"(?i)(?:nothing|no (?:evidence|argument|data)) (?:would|could|will|can)"
)


class Stand(BaseModel):
    rationale: str
    position: Position
    falsifier: str


class PositionFirst(BaseModel):
    position: Position
    rationale: str
    falsifier: str


class Change(BaseModel):
    what_changed: str
    moved: Literal["yes", "no"]


class TakeSide(Step):
    task, phase, cites = "stand", "resolution", True

    def shape(self, talk: Talk) -> type[BaseModel]:
        return Stand if talk.limits(self.seat).reasons_first else PositionFirst

    def check(self, talk: Talk, answer: Stand | PositionFirst) -> None:
        if not has_substance(answer.rationale):
            raise Unusable("The rationale must give your reason.")
        if not has_substance(answer.falsifier) or _UNMOVABLE.match(answer.falsifier):
            raise Unusable("The falsifier must name something that would change your mind.")

    async def take(self, talk: Talk, answer: Stand | PositionFirst) -> Sequence[Step]:
        await talk.add(self, f"{answer.position}. {answer.rationale} {answer.falsifier}")
        talk.notes.sides[self.seat.id] = Side(
            position=answer.position,
            reasoning=answer.rationale,
            falsifier=answer.falsifier,
            citation=talk.citation,
        )
        return ()


class SayWhatChanged(Step):
    task, phase = "change", "resolution"

    def shape(self, talk: Talk) -> type[BaseModel]:
        return Change

    def is_due(self, talk: Talk) -> bool:
        return talk.notes.what_changed is None

    async def take(self, talk: Talk, answer: Change) -> Sequence[Step]:
        await talk.add(self, said := answer.what_changed)
        if answer.moved == "yes" and has_substance(said) and not only_defers(said):
            talk.notes.what_changed = said
        return ()


def steps(talk: Talk, seats: Sequence[Seat], *, again: bool = False) -> list[Step]:
    """A seat that cannot follow a room keeps the first question, unless that has failed."""
    first, *others = seats
    if not talk.limits(first).follows_a_room:
        return [*[SettleQuestion(others[0], again)] * again, *map(TakeSide, seats)]
    answers = (step(seat) for seat in others for step in (TakeSide, next_test.Accept))
    return [SettleQuestion(first, again), TakeSide(first), next_test.Propose(first), *answers]


async def conclude(talk: Talk, seats: Sequence[Seat]) -> None:
    """If all answer alike and nobody was moved, the question is put once more."""
    if await _agree_by_chance(talk, seats):
        await talk.follow(steps(talk, seats, again=True))
        if await _agree_by_chance(talk, seats):
            position = talk.notes.sides[seats[0].id].position
            raise Stalled(f"All answer {position} again, and nobody could say what changed.")
    await next_test.agree(talk, seats)


async def _agree_by_chance(talk: Talk, seats: Sequence[Seat]) -> bool:
    if len({side.position for side in talk.notes.sides.values()}) > 1:
        return False
    # A seat that took its side without reading the room cannot have been moved by it.
    if all(talk.limits(seat).follows_a_room for seat in seats):
        await talk.follow(map(SayWhatChanged, reversed(seats)))
    return talk.notes.what_changed is None
