"""The moves on a proposal that is open, for every door."""

from collections.abc import Callable
from datetime import datetime

import sqlalchemy as sa

from unswayed.errors import Invalid, NotFound
from unswayed.orgs import allowance
from unswayed.orgs.callers import Caller
from unswayed.orgs.key_holders import key_holders
from unswayed.proposals import (
    answering,
    findings,
    moves,
    outcomes,
    reading,
    record,
    refs,
    reminders,
    replacing,
    revealing,
    storage,
)
from unswayed.proposals.bodies import (
    FlagReview,
    NewAnswer,
    NewDeadline,
    NewDecision,
    NewOpinion,
    NewOutcome,
    NewRound,
    Noted,
)
from unswayed.proposals.resources import Finding, Flag, Proposal
from unswayed.proposals.state import State
from unswayed.proposals.tables import flags
from unswayed.runs import service as runs
from unswayed.runs.resources import Retry, RunState
from unswayed.text.kinds import kind_of


def submit(caller: Caller, id: str, opinion: NewOpinion) -> Proposal:
    vote = revealing.PendingVote(caller.agent.id, opinion)
    while True:
        proposal = _move(caller, id, vote.cast)
        if vote.is_cast:
            if not caller.directory.is_command:
                revealing.prepare()
            return proposal
        vote.start_reveal().result()


def start_round(caller: Caller, id: str, new: NewRound) -> Proposal:
    if new.description and not new.text_kind and kind_of(new.description) == "diff":
        new = new.model_copy(update={"text_kind": "diff"})
    return _move(caller, id, lambda state, now: moves.start_round(state, now, caller.agent, new))


def escalate(caller: Caller, id: str, why: Noted) -> Proposal:
    return _move(caller, id, lambda state, now: moves.escalate(state, now, caller.agent, why.note))


def withdraw(caller: Caller, id: str, why: Noted) -> Proposal:
    return _move(caller, id, lambda state, now: moves.withdraw(state, now, caller.agent, why.note))


def extend(caller: Caller, id: str, new: NewDeadline) -> Proposal:
    return _move(caller, id, lambda state, now: moves.extend(state, now, caller.agent, new))


def remind(caller: Caller, id: str) -> Proposal:
    holders = key_holders(caller)
    with caller.tenant.write() as tx:
        reminders.send_for(tx, caller.agent, state := reading.load(tx, caller, id))
        return reading.views(tx, caller, [state], holders)[0]


def retry(caller: Caller, id: str, asked: Retry) -> RunState:
    """Retries any run. A proposal's failed seats may first get other models."""
    if asked.replace:
        run = runs.get(caller, id)
        if run.kind != "proposal":
            raise Invalid(
                f"Only a proposal's seats can be replaced, not a {run.kind}'s.", field="replace"
            )
        cap = run.max_cost if asked.max_cost is None else asked.max_cost
        allowance.check_models(caller, asked.replace.values(), max_cost=cap)
        _move(caller, id, lambda s, now: replacing.replace(s, now, caller.agent, asked.replace))
    return runs.retry(caller, id, asked)


def decide(caller: Caller, id: str, decision: NewDecision) -> Proposal:
    return _move(caller, id, lambda state, now: moves.decide(state, now, caller.agent, decision))


def report_outcome(caller: Caller, id: str, new: NewOutcome) -> Proposal:
    return _move(caller, id, lambda state, now: outcomes.report(state, now, caller.agent, new))


def review_flag(caller: Caller, id: str, review: FlagReview) -> Flag:
    with caller.tenant.read() as tx:
        of = tx.execute(sa.select(flags.c.proposal_id).where(flags.c.id == id)).scalar()
        if not (of and storage.load_seen(tx, caller.agent, of)):
            raise NotFound(f"There is no flag {id!r}.")
    proposal = _move(
        caller, of, lambda state, now: moves.review_flag(state, now, caller.agent, id, review)
    )
    return next(flag for flag in proposal.flags if flag.id == id)


def answer_finding(caller: Caller, id: str, new: NewAnswer) -> Finding:
    """The answer also reaches the later proposals under the ref that took the finding over."""
    with caller.tenant.write() as tx:

        def answer(of: str, id: str) -> State:
            return record.change(
                tx, of, lambda state: answering.answer(state, tx.now, caller.agent, id, new)
            )

        if not storage.load_seen(tx, caller.agent, findings.proposal_of(id)):
            raise NotFound(f"There is no finding {id!r}.")
        state = answer(findings.proposal_of(id), id)
        finding = answering.find(state, id)
        for later in storage.load_all(tx, [n for n in refs.ids_under(tx, state) if n > state.id]):
            for same in later.round.all_findings:
                if same.origin == finding.origin and not answering.refusal(
                    later, caller.agent, same
                ):
                    answer(later.id, same.id)
        return finding


def _move(caller: Caller, id: str, move: Callable[[State, datetime], State]) -> Proposal:
    holders = key_holders(caller)
    with caller.tenant.write() as tx:
        runs.find(tx, id, "proposal", caller.agent)
        state = record.change(tx, id, lambda state: move(state, tx.now))
        return reading.views(tx, caller, [state], holders)[0]
