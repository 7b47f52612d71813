"""A proposal as it is stored, sealed parts and all. Readers get `sealing.view` of it."""

import hashlib
from datetime import datetime
from typing import Any, Literal, Self

from pydantic import BaseModel, model_validator

from unswayed.crux.resources import Card
from unswayed.proposals import consensus
from unswayed.proposals.gate import held_by
from unswayed.proposals.policy import Policy, Reason
from unswayed.proposals.resources import (
    Failure,
    Finding,
    Flag,
    Opinion,
    OpposingCase,
    OtherAttempt,
    Resolution,
    Skipped,
    Status,
    Step,
    Verdict,
    Vote,
    Voter,
)
from unswayed.text.kinds import TextKind, with_kind


class SeatFailure(Failure):
    quote: str | None = None


class RoundState(BaseModel):
    number: int
    description: str
    text_kind: TextKind
    amended_by: str | None = None
    note: str | None = None
    started_at: datetime
    ended_at: datetime | None = None
    revealed: bool = False
    opinions: list[Opinion] = []
    failures: list[SeatFailure] = []
    findings: list[Finding] = []
    # From earlier rounds, or earlier proposals under the ref. The reveal takes out those that
    # are raised again.
    carried: list[Finding] = []
    # The ids of the findings that must be cross-examined before the round has its result.
    examining: list[str] = []
    skipped: list[Skipped] = []
    unchecked: list[Reason] = []
    cards: list[Card] = []
    notices: list[str] = []
    # Whether the model work that follows its reveal, a crux room or an opposing case, is done.
    followed_up: bool = False

    @model_validator(mode="before")
    @classmethod
    def _with_kind(cls, row: dict[str, Any]) -> dict[str, Any]:
        return with_kind(row, "description")

    @property
    def votes(self) -> list[Vote]:
        return [opinion.vote for opinion in self.opinions]

    @property
    def consensus(self) -> Verdict | None:
        return consensus.consensus(self.votes, len(self.votes)) if self.revealed else None

    @property
    def version(self) -> str:
        return hashlib.sha256(self.description.encode()).hexdigest()[:16]

    @property
    def all_findings(self) -> list[Finding]:
        return [*self.findings, *self.carried]

    @property
    def blockers(self) -> list[Finding]:
        return [one for one in self.all_findings if one.stands and one.severity == "blocker"]

    def opinion_of(self, voter: str) -> Opinion | None:
        return next((opinion for opinion in self.opinions if opinion.agent_id == voter), None)


class State(BaseModel):
    id: str
    project_id: str
    title: str
    created_by: str
    created_at: datetime
    resolved_at: datetime | None = None
    deadline: datetime
    ref: str | None = None
    other_attempts: list[OtherAttempt] = []
    advisory: bool = False
    complex: bool = False
    policy: Policy
    voters: list[Voter]
    rules: list[str] = []
    status: Status = "open"
    resolution: Resolution | None = None
    rounds: list[RoundState]
    flags: list[Flag] = []
    history: list[Step] = []
    opposing_case: OpposingCase | None = None

    @property
    def round(self) -> RoundState:
        return self.rounds[-1]

    @property
    def revealed_rounds(self) -> list[RoundState]:
        return [round for round in self.rounds if round.revealed]

    @property
    def every_finding(self) -> list[Finding]:
        """Of all rounds, the earliest first. One that lasted is there once for each."""
        return [finding for round in self.rounds for finding in round.all_findings]

    @property
    def is_amended(self) -> bool:
        return any(round.description != self.round.description for round in self.rounds)

    @property
    def is_live(self) -> bool:
        return self.status in ("open", "debating")

    @property
    def is_between_rounds(self) -> bool:
        return self.is_live and self.round.revealed and not self.round.examining

    @property
    def is_examining(self) -> bool:
        return self.is_live and bool(self.round.examining)

    @property
    def seats(self) -> list[Voter]:
        return [voter for voter in self.voters if voter.kind == "model"]

    @property
    def has_only_seats(self) -> bool:
        return len(self.seats) == len(self.voters)

    @property
    def waiting_for(self) -> list[Voter]:
        if self.round.ended_at:
            return []
        return [voter for voter in self.voters if not self.round.opinion_of(voter.id)]

    @property
    def awaited(self) -> list[str]:
        """The ids of the agents whose move it is."""
        if self.is_between_rounds and not self.has_only_seats:
            return [self.created_by]
        return [voter.id for voter in self.waiting_for if voter.kind != "model"]

    @property
    def due(self) -> Literal["opinions", "examination", "crux", "round", "opposing_case"] | None:
        """The model work that comes next."""
        if any(voter.kind == "model" for voter in self.waiting_for):
            return "opinions"
        if self.is_examining:
            return "examination"
        if self.seats and not self.round.followed_up:
            # A blocker is an opposing case already.
            if self.is_held and held_by(self.flags, self.round.number) != {"open_blocker"}:
                return "opposing_case"
            if self.is_between_rounds and self.policy.crux:
                return "crux"
        return "round" if self.is_between_rounds and self.has_only_seats else None

    @property
    def is_held(self) -> bool:
        return self.status == "escalated" and self.history[-1].reason == "sycophancy"

    def voter(self, id: str) -> Voter | None:
        return next((voter for voter in self.voters if voter.id == id), None)

    def earlier_opinion(self, voter: str) -> Opinion | None:
        """From the last full round before this one. A round cut short does not count."""
        earlier = [round for round in self.rounds[:-1] if round.revealed]
        return earlier[-1].opinion_of(voter) if earlier else None

    def draft(self) -> Self:
        """A copy to change, so that a rule leaves what it was given alone."""
        return self.model_copy(deep=True)
