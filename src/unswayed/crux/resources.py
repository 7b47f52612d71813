from typing import Literal

from pydantic import BaseModel

DisagreementType = Literal["horizon", "evidence", "values", "definition", "claim", "premise"]


class Line(BaseModel):
    phase: str
    persona_id: str
    content: str


class Side(BaseModel):
    position: Literal["YES", "NO", "NUANCED"]
    reasoning: str
    falsifier: str


class Card(BaseModel):
    id: str
    room_id: str
    question: str
    personas: dict[str, Side]
    disagreement_type: DisagreementType
    diagnosis: str
    resolved: bool
    resolution: str | None
    source_messages: list[str]
    transcript: list[Line]
