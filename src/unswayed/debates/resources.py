from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from unswayed.catalog.resources import PersonaChoice, Seat
from unswayed.crux.resources import Card, Room
from unswayed.runs.resources import Header, SharedWith, Usage
from unswayed.text.fields import Body, Dollars, Filled, Id, ModelName

Turns = Literal["attention", "round_robin"]
Remark = Annotated[str, Field(max_length=2000), Filled]


class DebateSeat(Seat):
    """A seat, and how it stands in its debate."""

    opening: str | None = Field(
        default=None, description="Sealed until all have theirs, and kept from the chat."
    )
    stance: Literal["for", "against", "mixed"] | None = Field(
        default=None, description="That of the opening."
    )
    error: str | None = Field(
        default=None, description="Why its model failed. The others go on without it."
    )
    failed_in: int | None = Field(
        default=None, description="How often the debate had been retried by then."
    )


class Message(BaseModel):
    id: str
    kind: Literal["say", "card", "notice"]
    persona_id: str | None
    agent_id: str | None
    author: str | None = Field(description="The name of the persona or the agent who wrote it.")
    content: str
    reply_to: str | None
    mentions: list[str] = Field(description="The personas that it addresses by name.")
    card_id: str | None = Field(description="The card that it posts or, on a `say`, challenges.")
    timestamp: datetime


class Candidate(BaseModel):
    """A disagreement that the detector saw, whether or not it was enough for a room."""

    messages: list[str]
    personas: list[str]
    topic: str
    confidence: float
    room_id: str | None
    passed_over: str | None = Field(description="Why it opened no room.")


class Debate(Header):
    topic: str
    ended_because: str | None
    turns: Turns
    seed: int
    threshold: float
    max_messages: int
    max_rooms: int
    personas: list[DebateSeat]
    distinct_models: int = Field(description="Among the personas who spoke.")
    typing: list[str] = Field(description="The personas who are writing in the channel.")
    messages: list[Message]
    candidates: list[Candidate]
    rooms: list[Room]
    cards: list[Card]
    usage: Usage
    last_event: int = Field(description="The id of its latest event: follow it from there.")


class NewDebate(Body):
    topic: Remark
    personas: list[PersonaChoice] | None = Field(
        default=None, max_length=50, description="Two to eight."
    )
    pack: Id | None = None
    models: list[ModelName] | None = Field(
        default=None, max_length=50, description="Each seats one persona."
    )
    max_messages: int | None = Field(default=None, ge=1, le=1000)
    max_rooms: int | None = Field(
        default=None, ge=0, le=50, description="A person's challenge opens one all the same."
    )
    turns: Turns = "attention"
    seed: int | None = Field(default=None, ge=-(2**31), lt=2**31)
    threshold: float = Field(
        default=0.7, ge=0, le=1, description="A room needs more confidence than this."
    )
    max_cost: Dollars | None = None
    project: SharedWith = None


class NewMessage(Body):
    content: Remark
    reply_to: Id | None = None


class NewChallenge(Body):
    content: Remark


class Challenge(Message):
    """The challenger's message, and the room that it opened."""

    debate_id: str
    room_id: str
    after_event: int = Field(description="Follow the debate from here, to hear only what is new.")
