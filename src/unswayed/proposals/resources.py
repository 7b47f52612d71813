from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from unswayed.attachments.resources import File
from unswayed.catalog.resources import Seat
from unswayed.crux.resources import Card
from unswayed.notify.resources import Target
from unswayed.orgs.resources import Kind
from unswayed.proposals.policy import Policy, Reason
from unswayed.runs.resources import RunStatus, Usage
from unswayed.text.kinds import TextKind

Vote = Literal["approve", "reject", "abstain"]
Verdict = Literal["approved", "rejected"]
Ruling = Literal["approve", "reject", "approved", "rejected"]
Status = Literal["open", "debating", "resolved", "escalated"]
Resolution = Literal["approved", "rejected", "escalated", "withdrawn"]
EscalationReason = Literal["sycophancy", "no_consensus", "manual", "deadline"]
Action = Literal["vote", "start_round", "escalate", "withdraw", "decide", "review_flag"]


class Project(BaseModel):
    id: str
    name: str
    policy: Policy
    notify: list[Target]
    created_at: datetime


class Voter(Seat[str | None]):
    """A seat on a proposal, which a person or an outside agent may hold too."""

    kind: Kind
    model: str | None = None
    can_vote: bool = Field(default=True, description="False if since deactivated or made a viewer.")


class Opinion(BaseModel):
    agent_id: str
    vote: Vote
    reasoning: str
    concerns: list[str]
    changed_because: str | None
    submitted_at: datetime


class Failure(BaseModel):
    agent_id: str
    error: str


class Concern(BaseModel):
    """Concerns that may make one point. The group is a suggestion; `texts` are word for word."""

    point: str
    texts: list[str]
    raised_by: list[str]


class Round(BaseModel):
    """Until it is revealed, `opinions` holds only the reader's own, and the rest is empty."""

    round_number: int
    description: str
    text_kind: TextKind
    amended_by: str | None = Field(default=None, description="Who changed the text for it.")
    note: str | None
    started_at: datetime
    ended_at: datetime | None
    revealed: bool
    submitted: list[str]
    failed: list[Failure]
    opinions: list[Opinion]
    tally: dict[Vote, int] = {}
    consensus: Verdict | None = None
    concerns: list[Concern] = []
    cards: list[Card] = []
    summary: str | None = None
    unchecked: list[Reason] = Field(default=[], description="Flags that could not be checked.")
    notices: list[str] = []


class Flag(BaseModel):
    id: str
    round: int
    reason: Reason
    evidence: str
    holds: bool
    flagged_at: datetime
    reviewed: bool = False
    reviewed_by: str | None = None
    reviewed_at: datetime | None = None
    note: str | None = None
    false_alarm: bool = False


class Escalation(BaseModel):
    reason: EscalationReason
    note: str | None
    at: datetime


class Decision(BaseModel):
    by: str
    note: str
    at: datetime


class Step(BaseModel):
    """A move that was not a vote. `by` is null where the rules made it."""

    move: Literal["escalated", "granted", "approved", "rejected", "withdrawn"]
    round: int
    by: str | None
    note: str | None
    at: datetime
    reason: EscalationReason | None = None


class OpposingCase(BaseModel):
    """A model was assigned to argue against the consensus. It is nobody's opinion or vote."""

    assigned: Literal[True] = True
    round: int
    against: Verdict
    model: str
    content: str


class OtherAttempt(BaseModel):
    """Another proposal of the same text, under the same ref."""

    id: str
    resolution: Resolution | None
    opposed: bool = Field(description="It was rejected, or left with a vote against this text.")
    differs_in: list[str] = Field(description="Such as its voters, models or context.")


class Proposal(BaseModel):
    id: str
    project_id: str
    title: str
    description: str
    text_kind: TextKind
    created_by: str
    created_at: datetime
    resolved_at: datetime | None
    deadline: datetime
    ref: str | None
    other_attempts: list[OtherAttempt] = []
    advisory: bool = False
    complex: bool
    policy: Policy
    files: list[File]
    required: list[str]
    voters: list[Voter]
    names: dict[str, str] = Field(description="The name for each agent id in this proposal.")
    waiting_for: list[str]
    status: Status
    resolution: Resolution | None
    debate_round: int
    rounds: list[Round]
    flags: list[Flag]
    briefing: str | None = Field(description="The earlier arguments, with no names or head count.")
    opposing_case: OpposingCase | None
    distinct_models: int = Field(description="Behind the latest round that has any opinion.")
    escalation: Escalation | None
    decision: Decision | None
    history: list[Step]
    run: RunStatus = Field(description="The state of its model work.")
    obstacles: list[str] = Field(default=[], description="Why it cannot go on, and what to do.")
    actions: list[Action] = Field(description="What the reader may do now.")
    usage: Usage
