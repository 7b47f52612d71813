"""When a round goes on without some of its voters. Being slow is never a reason."""

from datetime import datetime

from unswayed.proposals.state import State


def is_reached(state: State, now: datetime) -> bool:
    """Whether enough have voted, and the rest have failed or let the deadline pass."""
    round, policy = state.round, state.policy
    missing = {voter.id for voter in state.waiting_for}
    if not (state.is_live and missing and policy.quorum and len(round.opinions) >= policy.quorum):
        return False
    is_hopeless = now >= state.deadline or missing <= round.failed_seats
    return is_hopeless and missing.isdisjoint(policy.required_voters)


def applied(state: State, now: datetime) -> State:
    """Ends the voting if a quorum counts. The run then reveals the round."""
    if not is_reached(state, now):
        return state
    state = state.draft()
    state.round.ended_at = now
    return state
