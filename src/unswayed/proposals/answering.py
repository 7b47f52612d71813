"""Closing a finding: by all who raised it, or by a person who may decide."""

from datetime import datetime

from unswayed.errors import Conflict, Forbidden, NotFound
from unswayed.orgs.resources import Agent
from unswayed.proposals import moves, rights
from unswayed.proposals.bodies import NewAnswer
from unswayed.proposals.gate import held_by
from unswayed.proposals.resources import Answer, Finding
from unswayed.proposals.state import State


def find(state: State, id: str) -> Finding:
    """As it stands now."""
    if found := next((one for one in state.round.all_findings if one.id == id), None):
        return found
    if any(one.id == id for one in state.every_finding):
        raise Conflict("This finding no longer stands: a later round did not raise it again.")
    raise NotFound(f"There is no finding {id!r}.")


def refusal(state: State, agent: Agent, finding: Finding) -> rights.Refusal:
    is_decider = rights.is_arbiter(state, agent, state.round)
    if agent.role == "viewer" or not (is_decider or agent.id in finding.raised_by):
        return Forbidden(
            "Only a voter who raised a finding answers it, or a person who may decide: an admin, "
            "or a member who did not write, amend or escalate the proposal."
        )
    if finding.state in ("fixed", "dismissed"):
        return Conflict(f"This finding is already {finding.state}.")
    if not is_decider and any(answer.by == agent.id for answer in finding.answers):
        return Conflict("You have answered this finding. It waits for the others who raised it.")
    return None


def answer(state: State, now: datetime, by: Agent, id: str, new: NewAnswer) -> State:
    state = state.draft()
    finding = find(state, id)
    if refused := refusal(state, by, finding):
        raise refused
    is_decider = rights.is_arbiter(state, by, state.round)
    finding.answers.append(
        Answer(by=by.id, name=by.name, at=now, as_decider=is_decider, **new.model_dump())
    )
    if is_decider or finding.raised_by.keys() <= {one.by for one in finding.answers}:
        finding.state = new.state
    return _released(state, now, by, new.note)


def _released(state: State, now: datetime, by: Agent, note: str) -> State:
    """With the last blocker its hold ends, and the approval counts unless another flag holds."""
    number = state.round.number
    if state.round.blockers or not state.is_held:
        return state
    state.flags = [
        moves.reviewed(flag, now, by, note).model_copy(update={"holds": False})
        if (flag.reason, flag.round) == ("open_blocker", number)
        else flag
        for flag in state.flags
    ]
    return state if held_by(state.flags, number) else moves.resolved(state, now, "approved")
