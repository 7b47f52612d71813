from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from unswayed.text.fields import Body, Dollars, Id, ModelName

RunKind = Literal["proposal", "debate", "council"]
RunStatus = Literal["running", "finished", "failed", "cancelled"]
SharedWith = Annotated[
    Id | None, Field(description="A project's id or name. With none, it is its author's alone.")
]


class Usage(BaseModel):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = Field(default=0.0, description="US dollars. Null if a price is unknown.")

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


class Ownership(BaseModel):
    """What decides who sees a deliberation."""

    created_by: str
    project_id: str | None = Field(description="Null if it is its author's alone.")


class Header(Ownership):
    """What every deliberation has. It holds no word of it."""

    id: str
    created_at: datetime
    status: RunStatus


class RunCost(Header):
    kind: RunKind
    usage: Usage


class RunState(Header):
    """The model work on a proposal, debate or council. A finished run has nothing due."""

    kind: RunKind
    error: str | None
    max_cost: float | None
    snapshot_id: str | None = None
    last_event: int = Field(default=0, description="The id of its latest event.")

    @property
    def has_work_left(self) -> bool:
        """A finished run has an error if a last part of it failed."""
        return self.status != "finished" or self.error is not None


class Citation(BaseModel):
    """A place in a change or a document. A document's has only the quote."""

    path: str | None = None
    line: int | None = Field(default=None, description="In the file as the change leaves it.")
    quote: str | None = None
    quoted: bool = Field(default=False, description="Code found the quote at that place.")
    removed: bool = Field(default=False, description="The change removes the quoted lines.")

    @property
    def place(self) -> str:
        return ":".join(str(part) for part in (self.path, self.path and self.line) if part)


class Move(Body):
    project: SharedWith


class Retry(Body):
    max_cost: Dollars | None = Field(default=None, description="A new cap for the whole run.")
    replace: dict[Id, ModelName] = Field(
        default={}, description="Another model for a proposal's failed seat, by its name or id."
    )
