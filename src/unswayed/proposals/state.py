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
    Outcome,
    Resolution,
    Skipped,
    Stance,
    Status,
    Step,
    Trust,
    Verdict,
    Voter,
)
from unswayed.text.kinds import TextKind, with_kind

Work = Literal["opinions", "reveal", "examination", "crux", "round", "opposing_case"]


class SeatFailure(Failure):
    quote: str | None = None
    # The run's limits stopped it, and the seat itself may be well.
    capped: bool = False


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
    def stances(self) -> list[Stance]:
        return [opinion.stance for opinion in self.opinions]

    @property
    def agreed(self) -> Stance | None:
        return consensus.agreed(self.stances) if self.revealed else None

    @property
    def consensus(self) -> Verdict | None:
        return self.agreed and ("approved" if self.agreed.vote == "approve" else "rejected")

    @property
    def choice(self) -> str | None:
        return self.agreed and self.agreed.choice

    @property
    def failed_seats(self) -> set[str]:
        return {failure.agent_id for failure in self.failures if not failure.capped}

    @property
    def version(self) -> str:
        return hashlib.sha256(self.description.encode()).hexdigest()[:16]

    @property
    def all_findings(self) -> list[Finding]:
        return [*self.findings, *self.carried]

    @property
    def blockers(self) -> list[Finding]:
        return [one for one in self.all_findings if one.blocks(self.choice)]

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
    options: list[str] = []
    choice: str | None = None
    supersedes: str | None = None
    cites: list[str] = []
    # The decisions that were found to be closest to it when it opened.
    related: list[str] = []
    status: Status = "open"
    resolution: Resolution | None = None
    rounds: list[RoundState]
    flags: list[Flag] = []
    history: list[Step] = []
    opposing_case: OpposingCase | None = None
    # A backtest's known one, and then those that people reported.
    outcomes: list[Outcome] = []
    trust: Trust | None = None
    # For a backtest, the digests of its panel and its text.
    backtest: str | None = None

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
    def is_decided(self) -> bool:
        return self.resolution in ("approved", "rejected") and not self.backtest

    @property
    def is_between_rounds(self) -> bool:
        return self.is_live and self.round.revealed and not self.round.examining

    @property
    def is_examining(self) -> bool:
        return self.is_live and bool(self.round.examining)

    @property
    def awaits_reveal(self) -> bool:
        """A quorum has ended the voting."""
        return self.is_live and self.round.ended_at is not None and not self.round.revealed

    @property
    def seats(self) -> list[Voter]:
        return [voter for voter in self.voters if voter.kind == "model"]

    @property
    def seats_that_spoke(self) -> list[Voter]:
        return [seat for seat in self.seats if self.round.opinion_of(seat.id)]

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
    def due(self) -> Work | None:
        """The model work that comes next."""
        if any(voter.kind == "model" for voter in self.waiting_for):
            return "opinions"
        if self.awaits_reveal:
            return "reveal"
        if self.is_examining:
            return "examination"
        if self.seats_that_spoke and not self.round.followed_up:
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

    def is_unsealed(self, round: RoundState) -> bool:
        """Whether all who see the proposal may read the round's opinions."""
        return round.revealed or self.status == "resolved"

    def missing(self, round: RoundState) -> list[Voter]:
        """Those that a quorum went without."""
        return [one for one in self.voters if round.revealed and not round.opinion_of(one.id)]

    def earlier_opinion(self, voter: str) -> Opinion | None:
        """The voter's latest before this round. A round cut short does not count."""
        earlier = (round.opinion_of(voter) for round in self.rounds[-2::-1] if round.revealed)
        return next(filter(None, earlier), None)

    def draft(self) -> Self:
        """A copy to change, so that a rule leaves what it was given alone."""
        return self.model_copy(deep=True)
