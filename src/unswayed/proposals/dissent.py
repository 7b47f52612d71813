"""Who stood against a result."""

from collections import Counter
from collections.abc import Sequence

from unswayed.proposals.resources import Opinion, Stance


def against(side: Stance | None, rounds: Sequence[Sequence[Opinion]]) -> list[tuple[int, Opinion]]:
    """Each voter's last opinion for another side, even if it gave that up, and its round."""
    last = {
        opinion.agent_id: (number, opinion)
        for number, opinions in enumerate(rounds, 1)
        for opinion in opinions
        if side and opinion.vote != "abstain" and opinion.stance != side
    }
    return list(last.values())


def decided(resolution: str | None, choice: str | None) -> Stance | None:
    sides = {"approved": Stance("approve", choice), "rejected": Stance("reject")}
    return sides.get(resolution or "")


def largest(opinions: Sequence[Opinion]) -> Stance | None:
    """The side that most took. In a tie, those who reject are the dissent."""
    sides = Counter(one.stance for one in opinions if one.vote != "abstain")
    return max(sides, key=lambda side: (sides[side], side.vote == "approve"), default=None)
