"""Each states the best case for the next one's position, until its owner confirms it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel

from unswayed.catalog.resources import Seat
from unswayed.crux.talk import Stalled, Step, Talk

TRIES = 3


class Steelman(BaseModel):
    steelman: str


class Verdict(BaseModel):
    # The verdict comes first: a small model that replies first only repeats the steelman.
    accurate: Literal["yes", "no"]
    reply: str


@dataclass(frozen=True)
class StateCase(Step):
    owner: Seat
    correction: str | None = None
    number: int = 1

    task, phase = "steelman", "steelman"

    @property
    def ends_call(self) -> bool:
        return True

    def shape(self, talk: Talk) -> type[BaseModel]:
        return Steelman

    def is_due(self, talk: Talk) -> bool:
        return not any(line.confirms and line.persona_id == self.owner.id for line in talk.lines)

    async def take(self, talk: Talk, answer: Steelman) -> Sequence[Step]:
        await talk.add(self, answer.steelman, about=self.owner.id)
        return [Confirm(self.owner, self, answer.steelman)]


@dataclass(frozen=True)
class Confirm(Step):
    stated: StateCase
    steelman: str

    task, phase = "verdict", "steelman"

    @property
    def is_aside(self) -> bool:
        return self.stated.correction is not None

    def shape(self, talk: Talk) -> type[BaseModel]:
        return Verdict

    def refuses(self, answer: Verdict) -> bool:
        return answer.accurate == "no"

    async def take(self, talk: Talk, answer: Verdict) -> Sequence[Step]:
        await talk.add(self, answer.reply, confirms=not self.refuses(answer))
        if not self.refuses(answer):
            return ()
        if self.stated.number == TRIES:
            speaker, owner = self.stated.seat.name, self.seat.name
            raise Stalled(f"{speaker} could not state {owner}'s position in {TRIES} tries.")
        return [replace(self.stated, correction=answer.reply, number=self.stated.number + 1)]


def steps(seats: Sequence[Seat]) -> list[Step]:
    return [StateCase(*pair) for pair in zip(seats, [*seats[1:], seats[0]], strict=True)]
