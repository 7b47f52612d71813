from typing import Literal

from pydantic import BaseModel, Field

from unswayed.attachments.resources import File
from unswayed.catalog.resources import MAX_PERSONAS, PersonaChoice, Seat
from unswayed.runs.resources import Header, RunStatus, SharedWith, Usage
from unswayed.snapshots.resources import SnapshotId
from unswayed.text.fields import Body, Document, Dollars, Id, ModelName
from unswayed.text.kinds import TextKind

MAX_MEMBERS = 12

Stage = Literal["answers", "rankings", "synthesis", "done"]


class Turn(Body):
    role: Literal["system", "user", "assistant"]
    content: Document


class NewCouncil(Body):
    """What is named wins over the pack. A follow-up keeps the rest, but not its project."""

    question: Document
    text_kind: TextKind | None = Field(default=None, description="By default diff or markdown.")
    pack: Id | None = None
    personas: list[PersonaChoice] | None = Field(default=None, max_length=MAX_PERSONAS)
    models: list[ModelName] | None = Field(
        default=None, max_length=MAX_PERSONAS, description="Each seats one member."
    )
    chair: ModelName | None = None
    strategy: Id | None = None
    files: list[Id] | None = Field(default=None, max_length=20)
    snapshot: SnapshotId = None
    follows: Id | None = Field(default=None, description="The council that this one follows up.")
    history: list[Turn] | None = Field(
        default=None, max_length=1000, description="Earlier turns of a conversation held elsewhere."
    )
    max_cost: Dollars | None = None
    project: SharedWith = None


class NewSynthesis(Body):
    strategy: Id


class NewTrial(Body):
    prompt_content: Document = Field(description="A strategy's text, which need not be saved.")


class Trial(BaseModel):
    chair: str
    content: str


class MemberAnswer(BaseModel):
    member: str
    model: str
    content: str | None
    error: str | None
    looked_up: list[str] = Field(default=[], description="Each tool call: `read_file app.py`.")


class Ranking(BaseModel):
    member: str
    order: list[str] = Field(description="Best first. Empty if the ranking was left out.")
    reasons: str | None
    labels: dict[str, str] = Field(description="Whose answer each label stood for, to this reader.")
    legend: str = Field(default="", description="Explains each label that the reasons use.")
    error: str | None


class Place(BaseModel):
    member: str
    score: float | None = Field(description="The share of its pairings won. Null if it had none.")
    rank: int | None = Field(description="From 1. Equal scores share a rank.")


class Dissent(BaseModel):
    member: str
    dissent: str
    labels: dict[str, str] = Field(default={}, description="Whose answer each label in it means.")
    legend: str = Field(default="", description="The same in words: `Answer B is by Sceptic.`")


class Synthesis(BaseModel):
    strategy: str
    strategy_name: str
    strategy_version: int | None = None
    strategy_text: str | None = None
    chair: str
    content: str


class Rewrite(BaseModel):
    """A new synthesis that is being written, or that failed or was stopped."""

    strategy: str
    strategy_name: str
    status: RunStatus
    error: str | None


class Council(Header):
    question: str
    text_kind: TextKind
    stage: Stage = Field(description="Where it is, or where it stopped.")
    error: str | None
    strategy: str
    strategy_name: str
    strategy_version: int | None = Field(description="Null for a council from before versions.")
    strategy_text: str = Field(description="As the chair read it. Empty in a list.")
    chair: str = Field(description="The model that writes the synthesis: a stand-in, if one did.")
    files: list[File]
    snapshot: SnapshotId = None
    follows: str | None
    members: list[Seat]
    distinct_models: int = Field(description="Among the members who answered.")
    answers: list[MemberAnswer]
    rankings: list[Ranking]
    standing: list[Place]
    agreement: float | None = Field(description="How often two ballots order a shared pair alike.")
    synthesis: str | None = Field(description="Null until whole, and if only one member answered.")
    draft: str | None = Field(description="The synthesis so far, while it is being written.")
    rewrite: Rewrite | None = Field(description="The present synthesis stands until this is whole.")
    earlier_syntheses: list[Synthesis]
    minority_report: list[Dissent]
    notices: list[str] = Field(description="What to know before reading it, such as who failed.")
    usage: Usage
    last_event: int = Field(description="Follow its events after this one, to catch up.")

    def name_of(self, member: str) -> str:
        return next(one.name for one in self.members if one.id == member)
