"""The test that all in a room would accept as deciding its question. One may amend it once."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from unswayed.catalog.resources import Seat
from unswayed.crux.talk import CallFailed, Stalled, Step, Talk
from unswayed.text.substance import has_substance


class Proposed(BaseModel):
    next_test: str


class Acceptance(BaseModel):
    accepts: Literal["yes", "no"]
    reply: str


class Propose(Step):
    task, phase = "test", "resolution"

    def shape(self, talk: Talk) -> type[BaseModel]:
        return Proposed

    async def take(self, talk: Talk, answer: Proposed) -> Sequence[Step]:
        await talk.add(self, answer.next_test)
        _put(talk, self.seat, answer.next_test, is_amended=False)
        return ()


class Accept(Step):
    task, phase = "accept", "resolution"

    def shape(self, talk: Talk) -> type[BaseModel]:
        return Acceptance

    def is_due(self, talk: Talk) -> bool:
        return talk.notes.test is not None and self.seat.id not in talk.notes.test_accepted_by

    async def take(self, talk: Talk, answer: Acceptance) -> Sequence[Step]:
        await talk.add(self, answer.reply)
        if answer.accepts == "yes":
            talk.notes.test_accepted_by.add(self.seat.id)
        elif talk.notes.is_test_amended or not talk.limits(self.seat).follows_a_room:
            talk.notes.test = None
        else:
            _put(talk, self.seat, answer.reply, is_amended=True)
        return ()


async def agree(talk: Talk, seats: Sequence[Seat]) -> None:
    """Asks those who have yet to accept it. A card is still worth having with no test."""
    first = [] if talk.notes.test_accepted_by else [Propose(seats[0])]
    try:
        await talk.follow([*first, *map(Accept, seats)])
        # An amended test goes back to those who accepted the first.
        await talk.follow(map(Accept, seats))
    except CallFailed:
        raise
    except Stalled:
        talk.notes.test = None


def _put(talk: Talk, seat: Seat, test: str, *, is_amended: bool) -> None:
    notes = talk.notes
    notes.test = test if has_substance(test) else None
    notes.test_accepted_by, notes.is_test_amended = {seat.id}, is_amended
