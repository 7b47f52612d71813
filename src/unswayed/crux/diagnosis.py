"""They ask each other why, name the root cause, and test it."""

from dataclasses import dataclass
from functools import cache
from itertools import cycle
from typing import Any, Literal, get_args

from pydantic import BaseModel, create_model

from unswayed.catalog.resources import Seat
from unswayed.crux.resources import DisagreementType
from unswayed.crux.talk import Talk
from unswayed.models.names import is_embedded
from unswayed.models.replies import Unusable
from unswayed.text.substance import has_substance

# The causes that one side can grant for the sake of argument.
TESTABLE = ("horizon", "evidence", "definition")


@dataclass(frozen=True)
class Cause:
    kind: DisagreementType
    diagnosis: str


class Ground(BaseModel):
    ground: str


class Probe(Ground):
    question: str


class Granted(BaseModel):
    reply: str
    would_agree: Literal["yes", "no"]


async def find_cause(talk: Talk) -> Cause:
    await _ask_why(talk)
    kinds = get_args(DisagreementType)
    # This ends: each lap rules out one kind, and three of them need no test.
    turns = cycle(talk.ring())
    while True:
        _, seat = next(turns)
        cause = await _name_cause(talk, seat, kinds)
        if cause.kind not in TESTABLE or await _holds(talk, seat, cause.kind):
            return cause
        kinds = tuple(kind for kind in kinds if kind != cause.kind)


async def _name_cause(talk: Talk, seat: Seat, kinds: tuple[str, ...]) -> Cause:
    small = is_embedded(seat.model)
    check = None if small else _check
    named = await talk.ask(seat, "cause", _shape(kinds, small), check, aside=True, kinds=kinds)
    if not small:
        await talk.add(seat, named.diagnosis)
        return Cause(named.kind, named.diagnosis)
    # Asked who holds what, a small model swaps the sides. So each is quoted.
    difference = f"{named.difference.rstrip('.')}."
    await talk.add(seat, difference)
    quotes = [f"{other.name}: “{talk.grounds[other.id]}”" for other in talk.setting.seats]
    return Cause(named.kind, " ".join([difference, *quotes]))


async def _ask_why(talk: Talk) -> None:
    """Each gives the ground for its view, and asks for the next one's. A second lap digs deeper."""
    laps = 1 if talk.is_embedded else 2
    *turns, (last, _) = talk.ring() * laps
    for number, (seat, asked) in enumerate(turns):
        deeper = number >= len(talk.setting.seats)
        probe = await talk.ask(seat, "why", Probe, asked=asked, deeper=deeper)
        await talk.add(seat, f"{probe.ground} {probe.question}")
        talk.grounds[seat.id] = probe.ground
    answer = await talk.ask(last, "why", Ground, asked=None, deeper=laps > 1)
    await talk.add(last, answer.ground)
    talk.grounds[last.id] = answer.ground


async def _holds(talk: Talk, proposer: Seat, kind: DisagreementType) -> bool:
    """A cause is the root if the quarrel goes away once it is granted."""
    for seat in talk.setting.seats:
        if seat != proposer:
            granted = await talk.ask(
                seat, "grant", Granted, aside=True, proposer=proposer, kind=kind
            )
            await talk.add(seat, granted.reply)
            if granted.would_agree == "no":
                return False
    return True


@cache
def _shape(kinds: tuple[str, ...], small: bool) -> type[Any]:
    kind: Any = Literal[kinds]
    if small:
        # It picks the kind well after a few general words, and badly after the specifics.
        return create_model("Cause", difference=(str, ...), kind=(kind, ...))
    return create_model("Cause", diagnosis=(str, ...), kind=(kind, ...))


def _check(named: Any) -> None:
    if not has_substance(named.diagnosis):
        raise Unusable("The diagnosis must say what divides you.")
