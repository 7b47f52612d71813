"""A proposal as the track record counts it: who voted what, and what would have been right."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

import sqlalchemy as sa
from pydantic import BaseModel

from unswayed.orgs.resources import Kind
from unswayed.proposals import indexing, outcomes
from unswayed.proposals.concerns import plain
from unswayed.proposals.resources import Closed, Stance, Voter
from unswayed.proposals.state import State
from unswayed.proposals.tables import cases
from unswayed.runs.tables import runs
from unswayed.store.tenant import Tx


class Ballot(BaseModel):
    kind: Kind
    # A seat's model, or else the agent's id.
    who: str
    name: str
    # Its place in the panel, whatever order the seats were named in.
    seat: str
    blind: Stance | None
    # Its last vote on the same text in a later round.
    later: Stance | None
    # The origins of the findings that it raised.
    raised: list[str]


class Case(BaseModel):
    id: str
    project_id: str
    panel: str
    text: str
    ballots: list[Ballot]
    closed: dict[str, Closed]
    # The latest outcome, whose it is, and when it came.
    truth: Stance | None
    told_by: str | None
    at: datetime
    # Whether anyone holds that the first round's unanimous vote was wrong.
    is_disputed: bool
    # A person had to look at it, or it is a backtest: nobody chose to report it.
    is_checked: bool
    is_spot_check: bool

    @property
    def has_only_seats(self) -> bool:
        return all(one.kind == "model" for one in self.ballots)

    @property
    def unanimous(self) -> Stance | None:
        return _unanimous(one.blind for one in self.ballots)


def panel_of(state: State) -> str:
    """A seat's model and brief make it what it is. Its id and its place in the order do not."""
    return _digest(sorted(map(_seat, state.voters)))


def text_of(state: State) -> str:
    first = state.model_copy(update={"rounds": state.rounds[:1]})
    return _digest([indexing.text_tag(first), *sorted(map(plain, state.options))])


def of(state: State, earlier: Case | None = None) -> Case:
    """`earlier` keeps the panel as it sat in the first round, whatever model took over later."""
    first, told = state.rounds[0], outcomes.of_first_text(state)
    ballots = [_ballot(state, voter) for voter in state.voters]
    for n, was in enumerate(earlier.ballots if earlier else ()):
        ballots[n] = ballots[n] if ballots[n].seat == was.seat else was
    agreed = _unanimous(one.blind for one in ballots)
    against = [one for one in told if one.stance != agreed]
    checks = [one for one in told if one.source != "report"]
    was_held = any((step.reason, step.round) == ("sycophancy", 1) for step in state.history)
    return Case(
        id=state.id,
        project_id=state.project_id,
        panel=earlier.panel if earlier else panel_of(state),
        text=text_of(state),
        ballots=ballots,
        closed={
            one.origin: "fixed" if one.state == "fixed" else "dismissed"
            for one in state.every_finding
            if one.state in ("fixed", "dismissed") and not one.is_condition
        },
        truth=told[-1].stance if told else None,
        told_by=told[-1].by if told else None,
        at=next((one.at for one in [*against[::-1], *checks]), first.started_at),
        is_disputed=bool(agreed and against),
        is_checked=bool(checks and (was_held or state.backtest)),
        is_spot_check=bool(state.trust and state.trust.spot_check),
    )


def once_for_each_text(found: Iterable[Case]) -> list[Case]:
    """One case for each text that a panel read, the oldest outcome first. A wrong one stands."""
    runs_of = defaultdict(list)
    for case in found:
        runs_of[case.project_id, case.panel, case.text].append(case)
    chosen = (
        min(same, key=lambda one: (not one.is_disputed, not one.is_checked, not one.truth, one.id))
        for same in runs_of.values()
    )
    return sorted(chosen, key=lambda one: (one.at, one.id))


def save(tx: Tx, state: State) -> None:
    if not state.rounds[0].revealed:
        return
    this = cases.c.proposal_id == state.id
    earlier = next(iter(load(tx, this)), None)
    if (case := of(state, earlier)) != earlier:
        write = cases.update().where(this) if earlier else cases.insert()
        row = {"proposal_id": state.id, "panel": case.panel}
        tx.execute(write.values(summary=case.model_dump(mode="json"), **row))


def load(tx: Tx, *where: sa.ColumnElement[bool]) -> list[Case]:
    query = sa.select(cases.c.summary).join(runs, runs.c.id == cases.c.proposal_id).where(*where)
    return [Case.model_validate(summary) for summary in tx.execute(query).scalars()]


def _ballot(state: State, voter: Voter) -> Ballot:
    first, *later = state.revealed_rounds
    same_text = [round for round in later if round.description == first.description]
    blind, *since = (round.opinion_of(voter.id) for round in (first, *same_text))
    return Ballot(
        kind=voter.kind,
        who=voter.model or voter.id,
        name=voter.name,
        seat=_seat(voter),
        blind=blind and blind.stance,
        later=next((one.stance for one in reversed(since) if one), None),
        raised=sorted({one.origin for one in state.every_finding if voter.id in one.raised_by}),
    )


def _unanimous(stances: Iterable[Stance | None]) -> Stance | None:
    """With an abstention or a missing vote, it is not the whole panel's word."""
    first, *others = set(stances)
    return first if first and first.vote != "abstain" and not others else None


def _seat(voter: Voter) -> str:
    return _digest([voter.model or voter.id, voter.brief])


def _digest(parts: list[str]) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]
