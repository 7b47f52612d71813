"""A council as it is stored, with its own copy of all that it started with."""

from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel, model_validator

from unswayed.catalog.resources import Seat
from unswayed.councils.resources import MemberAnswer, Stage, Synthesis
from unswayed.councils.tables import councils
from unswayed.errors import NotFound
from unswayed.runs import search
from unswayed.store.tenant import Tx
from unswayed.text.kinds import TextKind, with_kind

_BY_ID = sa.select(councils).where(councils.c.id == sa.bindparam("council"))
_UPDATE = councils.update().where(councils.c.id == sa.bindparam("council"))


class Ballot(BaseModel):
    member: str
    labels: dict[str, str]
    order: list[str] = []
    reasons: str | None = None
    dissent: str | None = None
    error: str | None = None


class StrategyCopy(BaseModel):
    strategy: str
    strategy_name: str
    strategy_text: str
    strategy_version: int | None = None


class StandIn(BaseModel):
    """The model that wrote the present synthesis in the chair's place, and why."""

    model: str
    notice: str


class State(BaseModel):
    id: str
    question: str
    text_kind: TextKind
    follows: str | None
    seats: list[Seat]
    chair: str
    strategy: str
    strategy_name: str
    strategy_version: int | None = None
    # A list of councils does not load these two.
    strategy_text: str = ""
    thread: list[tuple[str, str]] = []

    stage: Stage = "answers"
    edition: int = 1
    answers: list[MemberAnswer] = []
    ballots: list[Ballot] = []
    notices: list[str] = []
    synthesis: str | None = None
    earlier_syntheses: list[Synthesis] = []
    stand_in: StandIn | None = None
    # The strategy of a new synthesis that was asked for, until that is whole.
    rewrite: StrategyCopy | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_kind(cls, row: dict[str, Any]) -> dict[str, Any]:
        return with_kind(row, "question")

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys([*(seat.model for seat in self.seats), self.chair]))

    @property
    def writer(self) -> str:
        return self.stand_in.model if self.stand_in else self.chair

    @property
    def next_strategy(self) -> StrategyCopy:
        return self.rewrite or StrategyCopy.model_validate(self, from_attributes=True)

    @property
    def said(self) -> dict[str, str]:
        """The answer of each member who gave one."""
        return {answer.member: answer.content for answer in self.answers if answer.content}

    @property
    def orders(self) -> list[list[str]]:
        return [ballot.order for ballot in self.ballots if ballot.order]

    @property
    def texts(self) -> list[str | None]:
        """What a search finds it by, besides its question."""
        syntheses = [self.synthesis, *(one.content for one in self.earlier_syntheses)]
        return [*self.said.values(), *(ballot.dissent for ballot in self.ballots), *syntheses]

    def seat(self, member: str) -> Seat:
        return next(seat for seat in self.seats if seat.id == member)


def load(tx: Tx, id: str) -> State:
    if row := tx.execute(_BY_ID, {"council": id}).mappings().first():
        return State(**row)
    raise NotFound(f"There is no council {id!r}.")


def update(tx: Tx, state: State, **fields: object) -> None:
    """Changes these fields, in the state and in its row."""
    for name, value in fields.items():
        setattr(state, name, value)
    save(tx, state.id, state.model_dump(include=set(fields)))
    if fields.get("stage") == "done":
        search.add(tx, state.id, state.texts)


def save(tx: Tx, id: str, columns: dict[str, Any]) -> None:
    tx.execute(_UPDATE, columns | {"council": id})
