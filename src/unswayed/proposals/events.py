"""The events and notifications that a change makes. None says more than every member may read."""

from unswayed.proposals import consensus, notices, trust
from unswayed.proposals.resources import EscalationReason
from unswayed.proposals.state import RoundState, State
from unswayed.proposals.wording import ESCALATED_BECAUSE, only_if
from unswayed.store.tenant import Tx


def emit_changes(tx: Tx, before: State | None, after: State) -> None:
    if before is None:
        tx.emit("proposal.opened", after.id, project_id=after.project_id)
    steps = after.history[len(before.history) if before else 0 :]
    known = {round.number: round for round in (before.rounds if before else [])}
    for round in after.rounds:
        _emit_round(tx, after, known.get(round.number), round)
    _emit_flags(tx, before, after)

    for step in steps:
        if step.reason:
            tx.emit("proposal.escalated", after.id, reason=step.reason)
            notices.send(
                tx, after, "escalated", _escalated(after, step.reason), notices.deciders(tx, after)
            )
        elif step.move in ("extended", "replaced"):
            tx.emit(f"proposal.{step.move}", after.id, note=step.note)
    if before and before.status != after.status == "resolved":
        tx.emit("proposal.resolved", after.id, resolution=after.resolution)
        chosen = f" The choice is “{after.choice}”." if after.choice else ""
        why = f" {trust.PASSED}" if after.trust and not after.trust.spot_check else ""
        notices.send(
            tx,
            after,
            "resolved",
            f"Resolved: {after.resolution}.{chosen}{why}",
            notices.involved(after),
        )
        if after.supersedes and after.resolution == "approved":
            tx.emit("proposal.superseded", after.supersedes, by=after.id)
    if before and after.is_between_rounds and after.awaited and not before.is_between_rounds:
        split = f"Round {after.round.number} had no consensus. Amend it, or start the next."
        notices.send(tx, after, "vote_needed", split, after.awaited, to_targets=False)
    if before and before.outcomes != after.outcomes:
        tx.emit("proposal.outcome", after.id, by=after.outcomes[-1].by)
    if before and before.opposing_case != after.opposing_case:
        tx.emit("proposal.opposed", after.id)


def _escalated(state: State, reason: EscalationReason) -> str:
    conditions = only_if(state.round.blockers) if reason == "sycophancy" else None
    return conditions or f"Escalated: {ESCALATED_BECAUSE[reason]}. A person must decide."


def _emit_round(tx: Tx, state: State, before: RoundState | None, round: RoundState) -> None:
    id, number = state.id, round.number
    if before is None:
        tx.emit("round.started", id, round=number)
        if names := [voter.name for voter in state.waiting_for if voter.kind != "model"]:
            notices.send(
                tx,
                state,
                "vote_needed",
                f"Round {number} waits for {', '.join(names)}.",
                state.awaited,
            )
        return
    for opinion in round.opinions:
        if not before.opinion_of(opinion.agent_id):
            tx.emit("opinion.submitted", id, round=number, agent_id=opinion.agent_id)
    for failure in round.failures:
        if failure not in before.failures:
            tx.emit("seat.failed", id, round=number, agent_id=failure.agent_id)
    if round.revealed and not before.revealed:
        summary = consensus.summary(round.stances)
        tx.emit("round.revealed", id, round=number, consensus=round.consensus, summary=summary)
        notices.send(tx, state, "revealed", f"Round {number}: {summary}")
    if before.examining and not round.examining:
        tx.emit("round.examined", id, round=number)
    answers = {finding.id: finding.answers for finding in before.all_findings}
    for finding in round.all_findings:
        if len(finding.answers) > len(answers.get(finding.id, finding.answers)):
            tx.emit("finding.answered", id, finding_id=finding.id, state=finding.state)


def _emit_flags(tx: Tx, before: State | None, after: State) -> None:
    known = {flag.id: flag for flag in (before.flags if before else [])}
    for flag in after.flags:
        if flag != known.get(flag.id):
            name = "flag.reviewed" if flag.reviewed else "flag.raised"
            tx.emit(name, after.id, flag_id=flag.id, reason=flag.reason)
