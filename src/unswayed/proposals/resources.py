from datetime import datetime
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from unswayed.attachments.resources import File
from unswayed.catalog.resources import Seat
from unswayed.crux.resources import Card
from unswayed.notify.resources import Target
from unswayed.orgs.resources import Kind
from unswayed.proposals.policy import Policy, Reason
from unswayed.runs.resources import Citation, RunStatus, Usage
from unswayed.snapshots.resources import SnapshotId
from unswayed.text.kinds import TextKind

Vote = Literal["approve", "reject", "abstain"]
Verdict = Literal["approved", "rejected"]
Ruling = Literal["approve", "reject", "approved", "rejected"]
Status = Literal["open", "debating", "resolved", "escalated"]
Resolution = Literal["approved", "rejected", "escalated", "withdrawn"]
EscalationReason = Literal["sycophancy", "no_consensus", "manual", "deadline"]
Action = Literal[
    "vote", "start_round", "escalate", "withdraw", "decide", "review_flag", "outcome", "remind"
]
Severity = Literal["blocker", "major", "minor"]
Closed = Literal["fixed", "dismissed"]

SEVERITIES: tuple[Severity, ...] = ("blocker", "major", "minor")


class Stance(NamedTuple):
    """A vote, with the option that it approves if there are any. Consensus needs the same one."""

    vote: Vote
    choice: str | None = None

    def __str__(self) -> str:
        return f"choose “{self.choice}”" if self.choice else self.vote


class Joining(BaseModel):
    agent_id: str
    at: datetime


class Project(BaseModel):
    id: str
    name: str
    policy: Policy
    notify: list[Target]
    created_at: datetime
    private: bool = Field(description="Only its members see what is in it.")
    members: list[str]
    joined: list[Joining] = Field(description="Each time that an admin let themselves in.")
    is_open_to_me: bool = Field(description="False for an admin outside a private project.")
    cost: float | None = Field(description="Of a private one, for admins: US dollars, in cents.")
    etag: str = Field(description="For `If-Match`. It covers all but the targets.")


class Voter(Seat[str | None]):
    """A seat on a proposal, which a person or an outside agent may hold too."""

    kind: Kind
    model: str | None = None
    can_vote: bool = Field(default=True, description="False if since deactivated or made a viewer.")


class ConcernDetail(Citation):
    severity: Severity
    fix: str | None = None
    option: str | None = Field(default=None, description="The one option that it is about.")


class Opinion(BaseModel):
    agent_id: str
    vote: Vote
    choice: str | None = None
    conditions: list[str] = []
    reasoning: str
    concerns: list[str]
    details: list[ConcernDetail] = Field(description="One for each concern, in the same order.")
    changed_because: str | None
    submitted_at: datetime

    @property
    def stance(self) -> Stance:
        return Stance(self.vote, self.choice)


class Failure(BaseModel):
    agent_id: str
    error: str


class Concern(BaseModel):
    agent_id: str
    text: str


class Examination(Citation):
    """Why a seat confirmed or refuted a finding, or why it could not."""

    model: str
    reason: str


class Answer(BaseModel):
    by: str
    name: str
    state: Closed
    note: str
    at: datetime
    as_decider: bool = Field(description="It came from a person who may decide the proposal.")


class Finding(ConcernDetail):
    """The concerns about one fault, word for word. The gravest comes first."""

    id: str
    concerns: list[Concern]
    raised_by: dict[str, str] = Field(description="The name for each agent id.")
    by_seats: bool = Field(description="Only model seats raised it.")
    is_condition: bool = Field(default=False, description="Its voters approve only if it is met.")
    verdict: Literal["confirmed", "refuted", "unsure", "unexamined"] = "unexamined"
    examination: Examination | None = None
    state: Literal["new", "open", "fixed", "dismissed"] = "new"
    answers: list[Answer] = []
    origin: str = Field(description="Its id in the first proposal under this ref that had it.")
    version: str = Field(description="A digest of the text that it was last checked against.")

    @property
    def text(self) -> str:
        return self.concerns[0].text

    @property
    def stands(self) -> bool:
        return self.state in ("new", "open") and self.verdict != "refuted"

    def blocks(self, choice: str | None) -> bool:
        """Whether it holds an approval. A fault of one option does not count against another."""
        is_about = choice is None or self.option in (None, choice)
        return self.stands and self.severity == "blocker" and is_about


class Skipped(BaseModel):
    """A changed file that no model seat read. An approval does not cover it."""

    path: str
    reason: str


class Round(BaseModel):
    """Until it is revealed, `opinions` holds only the reader's own, and the rest is empty."""

    round_number: int
    description: str
    text_kind: TextKind
    version: str = Field(description="A digest of its text, as in a finding's `version`.")
    amended_by: str | None = Field(default=None, description="Who changed the text for it.")
    note: str | None
    started_at: datetime
    ended_at: datetime | None
    revealed: bool
    submitted: list[str]
    failed: list[Failure]
    opinions: list[Opinion]
    tally: dict[Vote, int] = {}
    choices: dict[str, int] = Field(default={}, description="The votes for each option.")
    consensus: Verdict | None = None
    choice: str | None = Field(default=None, description="The option that all agree on.")
    missing: list[str] = Field(default=[], description="The voters that a quorum went without.")
    findings: list[Finding] = []
    examining: bool = Field(default=False, description="Its findings are being cross-examined.")
    skipped: list[Skipped] = []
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

    move: Literal[
        "escalated", "granted", "approved", "rejected", "withdrawn", "extended", "replaced"
    ]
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


class Precedent(BaseModel):
    """An earlier decision in a few lines, with no names."""

    id: str
    title: str
    resolution: Verdict
    choice: str | None
    resolved_at: datetime
    why: str
    dissent: str | None
    superseded_by: str | None
    cited: bool
    same_text: bool
    withheld_from: list[str] = Field(
        description="The seats' models that are not sent it, since their provider never read it."
    )


class Outcome(BaseModel):
    """What would have been right."""

    resolution: Verdict
    choice: str | None = None
    note: str | None = None
    by: str
    at: datetime
    source: Literal["decision", "backtest", "report"]

    @property
    def stance(self) -> Stance:
        return Stance("approve", self.choice) if self.resolution == "approved" else Stance("reject")


class Record(BaseModel):
    """How a panel's unanimous first rounds turned out: its approvals, or its rejections."""

    right: int
    total: int
    counted: int = Field(
        description="In the bound: all but the right ones that were only reported."
    )
    error_bound: float = Field(description="At 95%, however often it is looked at.")
    trusted: bool


class Trust(BaseModel):
    """The panel was trusted when its first round ended."""

    record: Record
    spot_check: bool = Field(description="It went to a person all the same.")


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
    snapshot: SnapshotId = None
    rules: list[str] = Field(default=[], description="The ids of the files that bind every seat.")
    options: list[str] = Field(description="For a voter yet to vote, in an order drawn for them.")
    choice: str | None = Field(description="The option that was approved.")
    supersedes: str | None = Field(description="The decision that it replaces, once approved.")
    superseded_by: str | None
    cites: list[str]
    related: list[str] = Field(description="Earlier decisions: those cited, then the closest.")
    precedents: list[Precedent] = Field(description="Each of `related`, as its voters read it.")
    required: list[str]
    voters: list[Voter]
    names: dict[str, str] = Field(description="The name for each agent id in this proposal.")
    waiting_for: list[str]
    status: Status
    resolution: Resolution | None
    debate_round: int
    rounds: list[Round]
    findings: list[Finding] = Field(description="Those that stand now, the gravest first.")
    settled_findings: list[Finding] = Field(description="Those refuted, fixed or dismissed.")
    answerable: list[str] = Field(description="The ids of the findings that the reader may answer.")
    flags: list[Flag]
    briefing: str | None = Field(description="The earlier arguments, with no names or head count.")
    opposing_case: OpposingCase | None
    distinct_models: int = Field(description="Behind the latest round that has any opinion.")
    escalation: Escalation | None
    decision: Decision | None
    outcome: Outcome | None = Field(description="The latest that a person decided or reported.")
    trust: Trust | None
    backtest: bool = Field(description="A past case, run for the record. It decides nothing.")
    history: list[Step]
    run: RunStatus = Field(description="The state of its model work.")
    obstacles: list[str] = Field(default=[], description="Why it cannot go on, and what to do.")
    actions: list[Action] = Field(description="What the reader may do now.")
    usage: Usage
