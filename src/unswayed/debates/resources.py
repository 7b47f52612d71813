from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from unswayed.attachments.resources import File
from unswayed.catalog.resources import PersonaChoice, Seat
from unswayed.crux.resources import Card, Room
from unswayed.runs.resources import Citation, Header, SharedWith, Usage
from unswayed.snapshots.resources import SnapshotId
from unswayed.text.fields import Body, Document, Dollars, Filled, Id, ModelName, Name

Turns = Literal["attention", "round_robin"]
Remark = Annotated[str, Field(max_length=2000), Filled]
Files = Annotated[list[Id], Field(max_length=20)]
SeatModels = Annotated[list[ModelName], Field(max_length=50, description="Each seats one persona.")]

MIN_PERSONAS, MAX_PERSONAS = 2, 8
CastSize = Annotated[int, Field(ge=MIN_PERSONAS, le=MAX_PERSONAS)]


class DebateSeat(Seat):
    """A seat, and how it stands in its debate."""

    files: list[str] = Field(default=[], description="The ids of the files that only it reads.")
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
    citation: Citation | None = None
    timestamp: datetime


class Candidate(BaseModel):
    """A disagreement that the detector saw, whether or not it was enough for a room."""

    messages: list[str]
    personas: list[str]
    topic: str
    confidence: float
    room_id: str | None
    passed_over: str | None = Field(description="Why it opened no room.")


class Point(BaseModel):
    text: str
    sources: list[str] = Field(description="The ids of the messages and cards that bear it out.")


class Objection(Point):
    """Where a persona still stands, in its own words."""

    persona_id: str


class Conclusion(BaseModel):
    agreed: list[Point]
    open: list[Point]
    moved: list[Point]
    next_tests: list[Point]
    objections: list[Objection]
    model: str
    last_message: str = Field(description="The latest message that its writer read.")


class DebateCard(Card):
    """A card by itself."""

    debate_id: str
    topic: str
    names: dict[str, str] = Field(description="The name for each persona's id.")


class Debate(Header):
    topic: str
    files: list[File]
    snapshot: SnapshotId = None
    conclusion: Conclusion | None = Field(description="It stands until a new one is whole.")
    conclusion_error: str | None = Field(description="Why none was written. A retry asks again.")
    no_room_because: str | None = Field(description="Once it has ended with no room.")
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
    cast: CastSize | None = Field(default=None, description="Write so many personas for the topic.")
    models: SeatModels | None = None
    files: Files = []
    own_files: dict[Name, Files] = Field(
        default={}, max_length=MAX_PERSONAS, description="What only one persona reads, by its name."
    )
    snapshot: SnapshotId = None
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


class NewCast(Body):
    topic: Remark
    count: CastSize = 3
    files: Files = []
    models: SeatModels | None = Field(default=None, description="The first writes the cast.")
    max_cost: Dollars | None = None


class NewImitation(Body):
    name: Name
    writings: Document
    model: ModelName | None = None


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
