"""A round's result, once it is revealed and its findings are examined."""

from datetime import datetime

from unswayed.proposals import flags, moves
from unswayed.proposals.gate import held_by
from unswayed.proposals.state import State

_REFUTED = "The rejection rested on refuted findings, so the seats vote again."


def conclude(state: State, now: datetime) -> State:
    """It changes `state`, which must be a draft."""
    round = state.round
    state.flags += flags.open_blocker(state, now)
    is_last = round.number >= state.policy.max_rounds
    if _rests_on_the_refuted(state) and not is_last:
        round.notices.append(_REFUTED)
    elif round.consensus and held_by(state.flags, round.number):
        return moves.escalated(state, now, "sycophancy")
    elif round.consensus:
        return moves.resolved(state, now, round.consensus)
    elif is_last:
        return moves.escalated(state, now, "no_consensus")
    state.status = "debating"
    return state


def _rests_on_the_refuted(state: State) -> bool:
    grave = [one for one in state.round.findings if one.severity != "minor"]
    return (
        state.round.consensus == "rejected"
        and state.has_only_seats
        and any(one.verdict == "refuted" for one in grave)
        and not any(one.stands for one in grave)
    )
