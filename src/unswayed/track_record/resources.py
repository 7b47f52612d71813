from pydantic import BaseModel, Field

from unswayed.proposals.resources import Record
from unswayed.shares import Share


class VoterRecord(BaseModel):
    right: int = Field(description="Blind votes that an outcome bore out.")
    total: int
    cases: int = Field(description="Fewer than `total` if it held several seats on one.")
    blind: Share
    right_to_wrong: Share = Field(description="Of its right blind votes that had a later round.")
    wrong_to_right: Share
    findings_fixed: Share = Field(description="Of its findings that were fixed or dismissed.")


class ModelRecord(VoterRecord):
    model: str


class AgentRecord(VoterRecord):
    agent_id: str
    name: str


class PanelRecord(BaseModel):
    """Model seats that voted with nobody else, in one project."""

    id: str
    project_id: str
    project: str
    max_error: float | None
    models: list[str]
    seats: list[str] = Field(description="Their names, in the order of `models`.")
    approvals: Record
    rejections: Record
    bounds: list[float] = Field(description="That of its approvals, at even steps from the start.")
    agrees: Share = Field(description="Unanimous first rounds, of all texts that it read.")
    then_right: Share
    vote_right: Share = Field(description="The stance with the most blind votes. A tie is wrong.")
    best_seat: str | None
    best_seat_right: Share
    independent_votes: float | None = Field(description="k / (1 + (k - 1)r), r between its errors.")
    cost: float | None = Field(description="US dollars for a resolved case. Null if unknown.")
    missed: list[str] = Field(description="The latest proposals on which all were wrong.")


class TrackRecord(BaseModel):
    models: list[ModelRecord]
    agents: list[AgentRecord] = Field(description="Outside agents.")
    me: AgentRecord | None = Field(description="A person's own, which nobody else is shown.")
    panels: list[PanelRecord]
