"""Each gives a position, a reason and a falsifier. Those who now agree must say what changed."""

from typing import Any, Literal

import regex
from pydantic import BaseModel

from unswayed.crux.resources import Position, Side
from unswayed.crux.talk import Stalled, Talk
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


async def take_sides(talk: Talk, question: str) -> dict[str, Side]:
    sides = {}
    for seat in talk.setting.seats:
        shape: type[Any] = Stand if talk.limits(seat).reasons_first else PositionFirst
        stand = await talk.ask(seat, "stand", shape, _check, aside=True, question=question)
        await talk.add(seat, f"{stand.position}. {stand.rationale} {stand.falsifier}")
        sides[seat.id] = Side(
            position=stand.position, reasoning=stand.rationale, falsifier=stand.falsifier
        )
    return sides


async def what_changed(talk: Talk, sides: dict[str, Side]) -> str | None:
    """The argument that brought the seats to agree, or None while their positions differ."""
    position, *others = {side.position for side in sides.values()}
    if others:
        return None
    if not all(talk.limits(seat).follows_a_room for seat in talk.setting.seats):
        # A seat took its side without reading the room, so no argument can have moved it.
        raise Stalled(f"All answer {position}, so the question missed what divides them.")
    for seat in reversed(talk.setting.seats):
        change = await talk.ask(seat, "change", Change, position=position)
        await talk.add(seat, said := change.what_changed)
        if change.moved == "yes" and has_substance(said) and not only_defers(said):
            return said
    raise Stalled(f"All answer {position}, but nobody could say what changed.")


def _check(stand: Stand | PositionFirst) -> None:
    if not has_substance(stand.rationale):
        raise Unusable("The rationale must give your reason.")
    if not has_substance(stand.falsifier) or _UNMOVABLE.match(stand.falsifier):
        raise Unusable("The falsifier must name something that would change your mind.")
