from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from unswayed.runs.resources import Citation

DisagreementType = Literal["horizon", "evidence", "values", "definition", "claim", "premise"]
Position = Literal["YES", "NO", "NUANCED"]
Phase = Literal["entry", "steelman", "diagnosis", "resolution", "card"]


class TranscriptLine(BaseModel):
    phase: Phase
    persona_id: str
    content: str
    about: str | None = Field(default=None, description="On a steelman: whose position it states.")
    confirms: bool | None = Field(
        default=None, description="On the answer to a steelman: whether its owner accepts it."
    )
    citation: Citation | None = None


class Side(BaseModel):
    position: Position
    reasoning: str
    falsifier: str = Field(description="What would change this persona's mind.")
    citation: Citation | None = None


class Card(BaseModel):
    id: str
    room_id: str
    question: str
    personas: dict[str, Side]
    disagreement_type: DisagreementType
    diagnosis: str
    resolved: bool = Field(description="Whether the positions now match.")
    resolution: str | None = Field(description="What changed, if they do.")
    next_test: str | None = Field(default=None, description="What all accept as deciding it.")
    challenges: str | None = Field(default=None, description="The card whose challenge led to it.")
    answers: dict[str, str] = Field(default={}, description="Each one's answer to the challenger.")
    superseded_by: str | None = Field(default=None, description="The card that overtook it.")
    source_messages: list[str]
    transcript: list[TranscriptLine]


class Room(BaseModel):
    id: str
    topic: str
    question: str | None = Field(description="The yes-or-no question, once the room has one.")
    personas: list[str]
    status: Literal["running", "finished", "stalled"]
    phase: Phase = Field(description="Where it is, or where it stopped.")
    confirmed: list[str] = Field(description="The personas who have accepted their steelman.")
    stalled_because: str | None
    typing: list[str] = Field(description="The personas who are writing a line in this room.")
    challenges: str | None = Field(description="The card that it challenges.")
    source_messages: list[str]
    card_id: str | None
    started_at: datetime
    ended_at: datetime | None
    transcript: list[TranscriptLine]
