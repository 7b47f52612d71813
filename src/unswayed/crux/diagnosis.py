"""They ask each other why, name the root cause, and test it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args

from pydantic import BaseModel, create_model

from unswayed.catalog.resources import Seat
from unswayed.crux.resources import DisagreementType
from unswayed.crux.talk import Step, Talk
from unswayed.models.replies import Unusable
from unswayed.text.substance import has_substance

KINDS = get_args(DisagreementType)
# The causes that one side can grant for the sake of argument, and what it then gives up.
GRANTED = {"horizon": "span of time", "evidence": "evidence", "definition": "meaning of the word"}
# A cause of another kind is not ruled out by a failed test, so only the first few are tested.
MOST_TESTED = 2


class Ground(BaseModel):
    ground: str


class Probe(Ground):
    question: str


class Granted(BaseModel):
    reply: str
    would_agree: Literal["yes", "no"]


@dataclass(frozen=True)
class GiveGround(Step):
    # Whom it then asks why.
    asked: Seat | None

    task, phase, cites = "why", "diagnosis", True

    @property
    def is_aside(self) -> bool:
        return False

    def shape(self, talk: Talk) -> type[BaseModel]:
        return Probe if self.asked else Ground

    async def take(self, talk: Talk, answer: Ground) -> Sequence[Step]:
        talk.notes.grounds[self.seat.id] = answer.ground
        await talk.add(self, " ".join(answer.model_dump().values()))
        return ()


@dataclass(frozen=True)
class NameCause(Step):
    # All the room's seats, in the order in which they test it.
    testers: Sequence[Seat]
    kinds: tuple[str, ...] = KINDS
    number: int = 1

    task, phase = "cause", "diagnosis"

    @property
    def ends_call(self) -> bool:
        return True

    def shape(self, talk: Talk) -> type[BaseModel]:
        return _shape(self.kinds, talk.limits(self.seat).writes_diagnosis)

    def check(self, talk: Talk, answer: Any) -> None:
        if talk.limits(self.seat).writes_diagnosis and not has_substance(answer.diagnosis):
            raise Unusable("The diagnosis must say what divides you.")

    async def take(self, talk: Talk, answer: Any) -> Sequence[Step]:
        notes = talk.notes
        if talk.limits(self.seat).writes_diagnosis:
            line = notes.diagnosis = answer.diagnosis
        else:
            line = f"{answer.difference.rstrip('.')}."
            quotes = [f"{seat.name}: “{notes.grounds[seat.id]}”" for seat in talk.setting.seats]
            notes.diagnosis = " ".join([line, *quotes])
        notes.kind = answer.kind
        await talk.add(self, line)

        def tests(seat: Seat) -> bool:
            tests_any = talk.limits(seat).follows_a_room and self.number <= MOST_TESTED
            return seat != self.seat and (tests_any or answer.kind in GRANTED)

        return _first_test(self, list(filter(tests, self.testers)), answer.kind)


@dataclass(frozen=True)
class Grant(Step):
    """A cause is the root if the others would change their answer once it is granted."""

    named: NameCause
    kind: DisagreementType
    next_testers: Sequence[Seat]

    task, phase = "grant", "diagnosis"

    @property
    def ends_call(self) -> bool:
        return bool(self.next_testers)

    @property
    def granted(self) -> str | None:
        return GRANTED.get(self.kind)

    def shape(self, talk: Talk) -> type[BaseModel]:
        return Granted

    def refuses(self, answer: Granted) -> bool:
        return answer.would_agree == "no"

    async def take(self, talk: Talk, answer: Granted) -> Sequence[Step]:
        await talk.add(self, answer.reply)
        if not self.refuses(answer):
            return _first_test(self.named, self.next_testers, self.kind)
        left = tuple(kind for kind in self.named.kinds if kind != self.kind or not self.granted)
        return [NameCause(self.seat, self.named.testers, left, self.named.number + 1)]


def steps(seats: Sequence[Seat]) -> list[Step]:
    """The first seat tests the cause last, since it speaks next."""
    grounds = [GiveGround(*pair) for pair in zip(seats, [*seats[1:], None], strict=True)]
    return [*grounds, NameCause(seats[-1], seats[::-1])]


def _first_test(named: NameCause, testers: Sequence[Seat], kind: DisagreementType) -> list[Step]:
    return [Grant(testers[0], named, kind, testers[1:])] if testers else []


@cache
def _shape(kinds: tuple[str, ...], in_full: bool) -> type[Any]:
    kind: Any = Literal[kinds]
    if in_full:
        return create_model("Cause", diagnosis=(str, ...), kind=(kind, ...))
    # A small model picks the kind well after a few general words, and badly after the specifics.
    return create_model("Cause", difference=(str, ...), kind=(kind, ...))
