from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from unswayed.text.fields import Body, Id

TargetKind = Literal["discord", "slack", "webhook"]
Occasion = Literal["vote_needed", "revealed", "escalated", "resolved"]


class NewTarget(Body):
    """To keep a target that exists, give its `id`, and leave out its URL and secret."""

    id: Id | None = None
    kind: TargetKind
    url: Annotated[str, Field(max_length=2000)] | None = None
    on: Annotated[list[Occasion], Field(max_length=20)] = ["vote_needed", "escalated"]
    mention: Annotated[str, Field(max_length=200)] | None = None
    secret: Annotated[str, Field(min_length=1, max_length=200)] | None = None


class Target(BaseModel):
    """Its URL is never shown back, and its secret only by the answer that made it."""

    id: str
    kind: TargetKind
    on: list[Occasion]
    mention: str | None
    signed: bool
    disabled: bool = False
    secret: str | None = Field(default=None, exclude_if=lambda secret: secret is None)


class Notice(BaseModel):
    """What a notification says. It never holds sealed text."""

    occasion: Occasion | Literal["reminder", "invitation", "test"]
    project_id: str | None
    proposal_id: str | None
    title: str
    message: str
    round: int | None = None
    waiting_for: list[str] = Field(default=[], description="The agents whose move it is.")


class Delivery(BaseModel):
    id: str
    target_id: str | None
    agent_id: str | None = Field(default=None, description="The person that it is mailed to.")
    notice: Notice
    status: Literal["pending", "delivered", "refused"]
    attempts: int
    error: str | None
    created_at: datetime
    next_at: datetime | None
