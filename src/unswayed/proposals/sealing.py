"""The seal. `view` is the only maker of a `Proposal`, so nothing else can let an opinion out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from unswayed.attachments.resources import File
from unswayed.orgs.resources import Agent
from unswayed.proposals import answering, consensus, findings, options, outcomes, rights
from unswayed.proposals.briefing import briefing
from unswayed.proposals.obstacles import obstacles
from unswayed.proposals.resources import (
    Decision,
    Escalation,
    Failure,
    Finding,
    Opinion,
    Precedent,
    Proposal,
    Round,
)
from unswayed.proposals.state import RoundState, State
from unswayed.runs.resources import RunState, Usage


@dataclass(frozen=True)
class Reader:
    agent: Agent
    # When the reader's key or sign-in link was made.
    since: datetime | None = None


@dataclass(frozen=True)
class Surroundings:
    run: RunState
    usage: Mapping[str, Usage] = field(default_factory=dict)
    files: list[File] = field(default_factory=list)
    names: Mapping[str, str] = field(default_factory=dict)
    # The agents who can no longer act.
    absent: Collection[str] = ()
    superseded_by: str | None = None
    precedents: list[Precedent] = field(default_factory=list)
    # Those whose move it is, and who are not in its private project.
    outside: Collection[str] = ()


def view(state: State, reader: Reader, around: Surroundings) -> Proposal:
    sealed = {f"round/{r.number}" for r in state.rounds if not _may_read(state, r, reader.agent)}
    latest = next((round for round in reversed(state.rounds) if round.opinions), state.round)
    seat_models = {seat.model for seat in state.seats if latest.opinion_of(seat.id)}
    known = findings.ranked(state.round.all_findings)
    return Proposal(
        **state.model_dump(include=_PUBLIC),
        description=state.round.description,
        text_kind=state.round.text_kind,
        files=around.files,
        snapshot=around.run.snapshot_id,
        options=state.options
        if rights.vote(state, reader.agent)
        else options.in_order_for(reader.agent.id, state.id, state.options),
        superseded_by=around.superseded_by,
        related=[one.id for one in around.precedents],
        precedents=around.precedents,
        required=[voter.id for voter in state.voters],
        voters=state.voters,
        names={
            **_raisers(state),
            **around.names,
            **{voter.id: voter.name for voter in state.voters},
        },
        waiting_for=[voter.id for voter in state.waiting_for],
        debate_round=state.round.number,
        rounds=[_round(state, round, reader, around.run) for round in state.rounds],
        findings=[one for one in known if one.stands],
        settled_findings=[one for one in known if not one.stands],
        answerable=[one.id for one in known if not answering.refusal(state, reader.agent, one)],
        briefing=briefing(state) if state.status == "debating" else None,
        distinct_models=len(seat_models),
        escalation=_escalation(state),
        decision=_decision(state),
        outcome=next(reversed(outcomes.of(state)), None),
        backtest=bool(state.backtest),
        run=around.run.status,
        obstacles=obstacles(state, around.run, around.absent, around.outside, around.names),
        actions=rights.actions(state, reader.agent),
        usage=sum((used for stage, used in around.usage.items() if stage not in sealed), Usage()),
    )


_PUBLIC = {
    *("id", "project_id", "title", "created_by", "created_at", "resolved_at", "deadline", "ref"),
    *("complex", "policy", "status", "resolution", "flags", "history", "opposing_case"),
    *("other_attempts", "advisory", "rules", "choice", "supersedes", "cites", "trust"),
}


def _may_read(state: State, round: RoundState, agent: Agent) -> bool:
    if state.is_unsealed(round):
        return True
    is_cut_short = round.ended_at is not None and not (state.is_live and round is state.round)
    return is_cut_short and rights.is_arbiter(state, agent, round) and not state.voter(agent.id)


def _is_own(opinion: Opinion, reader: Reader) -> bool:
    # An admin can make a key or a link for anyone, so one made after the vote does not open it.
    is_older = reader.since is None or reader.since <= opinion.submitted_at
    return opinion.agent_id == reader.agent.id and is_older


def _round(state: State, round: RoundState, reader: Reader, run: RunState) -> Round:
    may_read = _may_read(state, round, reader.agent)
    shown = Round(
        round_number=round.number,
        description=round.description,
        text_kind=round.text_kind,
        version=round.version,
        amended_by=round.amended_by,
        note=round.note,
        started_at=round.started_at,
        ended_at=round.ended_at,
        revealed=round.revealed,
        submitted=[opinion.agent_id for opinion in round.opinions],
        failed=_failed(state, round, run, may_read),
        opinions=[opinion for opinion in round.opinions if may_read or _is_own(opinion, reader)],
        notices=round.notices if may_read else [],
        skipped=round.skipped,
    )
    if round.revealed:
        shown.tally = consensus.tally(round.stances)
        shown.choices, shown.choice = consensus.choices(round.stances), round.choice
        shown.missing = [voter.id for voter in state.missing(round)]
        shown.summary = consensus.summary(round.stances)
        shown.consensus, shown.findings = round.consensus, _findings(state, round)
        shown.examining = state.is_examining and round is state.round
        shown.cards, shown.unchecked = round.cards, round.unchecked
    return shown


def _findings(state: State, round: RoundState) -> list[Finding]:
    """Each says if it was closed later. The first round also has the ref's earlier ones."""
    latest = {one.id: one for one in state.every_finding}
    return findings.ranked(
        one.model_copy(update={"state": last.state, "answers": last.answers})
        if (last := latest[one.id]).state in ("fixed", "dismissed")
        else one
        for one in (round.all_findings if round.number == 1 else round.findings)
    )


def _raisers(state: State) -> dict[str, str]:
    """Those of an earlier proposal under the ref need not vote on this one."""
    return {id: name for one in state.every_finding for id, name in one.raised_by.items()}


def _failed(state: State, round: RoundState, run: RunState, may_read: bool) -> list[Failure]:
    errors = {
        failure.agent_id: f"{failure.error} {failure.quote}"
        if may_read and failure.quote
        else failure.error
        for failure in round.failures
    }
    if round is state.round and run.error:
        for seat in state.waiting_for:
            if seat.kind == "model":
                errors.setdefault(seat.id, run.error)
    return [Failure(agent_id=id, error=error) for id, error in errors.items()]


def _escalation(state: State) -> Escalation | None:
    """The last one, unless a granted round ended it."""
    for step in reversed(state.history):
        if step.move == "granted":
            break
        if step.reason:
            return Escalation(reason=step.reason, note=step.note, at=step.at)
    return None


def _decision(state: State) -> Decision | None:
    for step in state.history:
        if step.move in ("approved", "rejected") and step.by and step.note:
            return Decision(by=step.by, note=step.note, at=step.at)
    return None
