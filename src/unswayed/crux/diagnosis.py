"""They ask each other why, name the root cause, and test it."""

from dataclasses import dataclass
from functools import cache
from itertools import cycle
from typing import Any, Literal, get_args

from pydantic import BaseModel, create_model

from unswayed.catalog.resources import Seat
from unswayed.crux.resources import DisagreementType
from unswayed.crux.talk import Talk
from unswayed.models.replies import Unusable
from unswayed.text.substance import has_substance

KINDS = get_args(DisagreementType)
# The causes that one side can grant for the sake of argument, and what it then gives up.
TESTABLE = {"horizon": "span of time", "evidence": "evidence", "definition": "meaning of the word"}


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
    kinds = KINDS
    # This ends: each lap rules out one kind, and three of them need no test.
    turns = cycle(talk.ring())
    while True:
        _, seat = next(turns)
        cause = await _name_cause(talk, seat, kinds)
        if cause.kind not in TESTABLE or await _holds(talk, seat, cause.kind):
            return cause
        kinds = tuple(kind for kind in kinds if kind != cause.kind)


async def _name_cause(talk: Talk, seat: Seat, kinds: tuple[str, ...]) -> Cause:
    in_full = talk.limits(seat).writes_diagnosis
    shape, check = _shape(kinds, in_full), _check if in_full else None
    named = await talk.ask(
        seat, "cause", shape, check, aside=True, kinds=kinds, ruled_out=kinds != KINDS
    )
    if in_full:
        await talk.add(seat, named.diagnosis)
        return Cause(named.kind, named.diagnosis)
    difference = f"{named.difference.rstrip('.')}."
    await talk.add(seat, difference)
    quotes = [f"{other.name}: “{talk.grounds[other.id]}”" for other in talk.setting.seats]
    return Cause(named.kind, " ".join([difference, *quotes]))


async def _ask_why(talk: Talk) -> None:
    """Each gives the ground for its view, and asks for the next one's. A second lap digs deeper."""
    laps = min(talk.limits(seat).laps_of_why for seat in talk.setting.seats)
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
    """Whether the others would agree once this cause is granted, which makes it the root."""
    for seat in talk.setting.seats:
        if seat != proposer:
            granted = await talk.ask(
                seat, "grant", Granted, aside=True, proposer=proposer, granted=TESTABLE[kind]
            )
            await talk.add(seat, granted.reply)
            if granted.would_agree == "no":
                return False
    return True


@cache
def _shape(kinds: tuple[str, ...], in_full: bool) -> type[Any]:
    kind: Any = Literal[kinds]
    if in_full:
        return create_model("Cause", diagnosis=(str, ...), kind=(kind, ...))
    # A small model picks the kind well after a few general words, and badly after the specifics.
    return create_model("Cause", difference=(str, ...), kind=(kind, ...))


def _check(named: Any) -> None:
    if not has_substance(named.diagnosis):
        raise Unusable("The diagnosis must say what divides you.")
