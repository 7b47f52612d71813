"""Code does the counting."""

from collections.abc import Sequence

from unswayed.proposals.resources import Verdict, Vote


def tally(votes: Sequence[Vote]) -> dict[Vote, int]:
    kinds: tuple[Vote, ...] = ("approve", "reject", "abstain")
    return {kind: votes.count(kind) for kind in kinds}


def consensus(votes: Sequence[Vote], voters: int) -> Verdict | None:
    """All have voted, and those who took a side took the same one: two or more, and over half."""
    sides = [vote for vote in votes if vote != "abstain"]
    if len(votes) < voters or len(set(sides)) != 1 or len(sides) < 2 or 2 * len(sides) <= voters:
        return None
    return "approved" if sides[0] == "approve" else "rejected"


def summary(votes: Sequence[Vote]) -> str:
    """One line for a full round, with the arithmetic where abstentions decided it."""
    counted = tally(votes)
    counts = ", ".join(f"{number} {vote}" for vote, number in counted.items() if number)
    if verdict := consensus(votes, len(votes)):
        return f"{counts}: consensus to {'approve' if verdict == 'approved' else 'reject'}."
    if counted["approve"] and counted["reject"]:
        return f"{counts}: no consensus."
    sides = len(votes) - counted["abstain"]
    needed = max(2, len(votes) // 2 + 1)
    return f"{counts}: no consensus. {sides} of {len(votes)} took a side, and it takes {needed}."
