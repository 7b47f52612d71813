"""Code does the counting."""

from collections import Counter
from collections.abc import Sequence

from unswayed.proposals.resources import Stance, Vote


def tally(stances: Sequence[Stance]) -> dict[Vote, int]:
    kinds: tuple[Vote, ...] = ("approve", "reject", "abstain")
    return {kind: sum(stance.vote == kind for stance in stances) for kind in kinds}


def choices(stances: Sequence[Stance]) -> dict[str, int]:
    """The most chosen first."""
    return dict(Counter(stance.choice for stance in stances if stance.choice).most_common())


def agreed(stances: Sequence[Stance]) -> Stance | None:
    """What all who took a side stand for, if they are two or more and over half."""
    sides = [stance for stance in stances if stance.vote != "abstain"]
    is_enough = len(sides) >= 2 and 2 * len(sides) > len(stances)
    return sides[0] if is_enough and len(set(sides)) == 1 else None


def summary(stances: Sequence[Stance]) -> str:
    """One line for a round, with the arithmetic where abstentions decided it."""
    chosen = [f"{number} for “{choice}”" for choice, number in choices(stances).items()]
    plain = tally([stance for stance in stances if not stance.choice])
    counts = ", ".join(chosen + [f"{number} {vote}" for vote, number in plain.items() if number])
    if stance := agreed(stances):
        return f"{counts}: consensus to {'choose it' if stance.choice else stance.vote}."
    sides = [stance for stance in stances if stance.vote != "abstain"]
    if len(set(sides)) > 1:
        return f"{counts}: no consensus."
    took, needed = f"{len(sides)} of {len(stances)} took a side", max(2, len(stances) // 2 + 1)
    return f"{counts}: no consensus. {took}, and it takes {needed}."
