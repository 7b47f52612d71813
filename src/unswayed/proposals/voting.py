"""An opinion is final, and the last one reveals the round."""

from datetime import datetime
from typing import Any

from unswayed.errors import Conflict, Forbidden, Invalid
from unswayed.proposals import (
    concerns,
    examining,
    findings,
    flags,
    memory,
    moves,
    options,
    resolving,
    rights,
)
from unswayed.proposals.bodies import NewOpinion
from unswayed.proposals.resources import Opinion, Stance
from unswayed.proposals.state import State
from unswayed.text.embeddings import Embed


def is_complete(state: State) -> bool:
    """Whether all have voted in a round that is still to be revealed."""
    return not (state.waiting_for or state.round.ended_at)


def add_opinion(state: State, now: datetime, voter: str, new: NewOpinion) -> State:
    seated = state.voter(voter)
    if seated is None or not seated.can_vote:
        raise Forbidden("Only this proposal's required voters may vote, and no viewer.")
    if _is_known(state, voter, new):
        return state
    _must_be_due(state, voter, new)
    changed_because = reason_for_change(state, voter, new)

    state = state.draft()
    opinion = Opinion(
        agent_id=voter, changed_because=changed_because, submitted_at=now, **_content(state, new)
    )
    state.round.opinions.append(opinion)
    state.round.opinions.sort(key=lambda o: [v.id for v in state.voters].index(o.agent_id))
    state.round.failures = [f for f in state.round.failures if f.agent_id != voter]
    return state


def reason_for_change(state: State, voter: str, new: NewOpinion) -> str | None:
    earlier = state.earlier_opinion(voter)
    stance = Stance(new.vote, _content(state, new)["choice"])
    if earlier is None or earlier.stance == stance:
        return None
    if not (new.changed_because and new.changed_because.strip()):
        raise Invalid(
            f"Your vote changed from {earlier.stance} to {stance}. "
            "Name the argument that moved you in changed_because.",
            field="changed_because",
        )
    return new.changed_because


def _content(state: State, new: NewOpinion) -> dict[str, Any]:
    approves = new.vote == "approve"
    if new.conditions and not approves:
        raise Invalid(
            f"A condition goes with approve. If you {new.vote}, give it as a concern.",
            field="conditions",
        )
    return {
        "vote": new.vote,
        "choice": options.chosen(state.options, new.choice, approves=approves),
        "conditions": concerns.without_repeats(new.conditions),
        "reasoning": new.reasoning,
        "concerns": [concern.text for concern in new.concerns],
        "details": [concern.detail(new.vote, state.options) for concern in new.concerns],
    }


def _is_known(state: State, voter: str, new: NewOpinion) -> bool:
    number = new.round or state.round.number
    olds = (round.opinion_of(voter) for round in state.rounds if round.number == number)
    return any(old and old == old.model_copy(update=_content(state, new)) for old in olds)


def _must_be_due(state: State, voter: str, new: NewOpinion) -> None:
    round = state.round
    if not state.is_live:
        raise rights.over(state)
    moves.must_have_read(state, new.round, "vote")
    if round.opinion_of(voter):
        raise Conflict(f"You have voted in round {round.number}, and an opinion is final.")
    if round.ended_at:
        raise Conflict(f"Round {round.number} has ended: a quorum counted without you.")


def reveal(state: State, now: datetime, embed: Embed) -> State:
    state = state.draft()
    round = state.round
    round.revealed, round.ended_at = True, now
    round.findings = findings.of_round(state, embed)
    if state.backtest:
        # Only the blind round counts for the panel, so no more is paid for.
        known = state.outcomes[0]
        return moves.resolved(state, now, known.resolution).model_copy(
            update={"choice": known.choice}
        )
    memory.reconcile(state, embed)
    raised, round.unchecked = flags.check(state, now, embed)
    state.flags += raised
    round.examining = examining.due(state)
    return state if round.examining else resolving.conclude(state, now)
