"""How every door says the same things about a proposal."""

from unswayed.proposals.policy import Reason
from unswayed.proposals.resources import EscalationReason, Proposal, Round

ESCALATED_BECAUSE: dict[EscalationReason, str] = {
    "sycophancy": "the voters agree, but a flag says that the agreement may not be earned",
    "no_consensus": "the last round ended without consensus",
    "manual": "a member asked for a person",
    "deadline": "its deadline passed",
}

FLAG_NAMES: dict[Reason, str] = {
    "instant_consensus": "Instant consensus",
    "no_concerns": "No real concerns",
    "identical_reasoning": "Identical reasoning",
    "complex_unanimity": "Quick unanimity on a complex proposal",
    "echoed_reasoning": "Echoed reasoning",
    "caved": "Caved",
}


def verdict(proposal: Proposal) -> str:
    """Where the proposal stands, in one sentence."""
    number = proposal.debate_round
    if proposal.decision:
        return f"{str(proposal.resolution).capitalize()} by {proposal.names[proposal.decision.by]}."
    if proposal.resolution == "withdrawn":
        return "Withdrawn by its author."
    if proposal.status == "resolved":
        return f"{str(proposal.resolution).capitalize()} by consensus in round {number}."
    if proposal.escalation:
        return f"Escalated to a person: {ESCALATED_BECAUSE[proposal.escalation.reason]}."
    if waiting := [proposal.names[id] for id in proposal.waiting_for]:
        return f"Round {number} is sealed, and waits for {', '.join(waiting)}."
    return f"No consensus in round {number}. The next round has not started."


def tallies(proposal: Proposal) -> list[str]:
    """The first round's tally always stands beside the last: it was the only blind one."""
    revealed = [round for round in proposal.rounds if round.revealed]
    return [f"Round {r.round_number}: {r.summary}" for r in revealed[:1] + revealed[1:][-1:]]


def independence(proposal: Proposal) -> str | None:
    seats = sum(voter.kind == "model" for voter in proposal.voters)
    if not seats:
        return None
    models = proposal.distinct_models
    line = f"{seats} model seat{'s' * (seats > 1)} on {models} distinct model{'s' * (models > 1)}."
    return f"{line} Seats on one model are not independent minds." if models < seats else line


def last_readable(proposal: Proposal) -> Round | None:
    """The latest round with opinions in it for this reader."""
    return next((round for round in reversed(proposal.rounds) if round.opinions), None)
