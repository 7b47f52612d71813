"""From ballots to a standing. A ballot lists members, best first, and never its own author."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb

from unswayed.councils.resources import Place

# With fewer, a member would have one answer to rank, or none.
FEWEST_TO_RANK = 3

Ballots = Sequence[Sequence[str]]


def standing(members: Iterable[str], ballots: Ballots) -> list[Place]:
    """An answer's score is the share of its pairings that it won. Empty without a ballot."""
    won, lost = Counter[str](), Counter[str]()
    for (winner, loser), times in _pairings(ballots).items():
        won[winner] += times
        lost[loser] += times
    scores = {member: won[member] / (won[member] + lost[member]) for member in won + lost}
    places = [
        Place(member=member, score=score, rank=1 + sum(other > score for other in scores.values()))
        for member, score in sorted(scores.items(), key=lambda item: (-item[1], item[0]))
    ]
    unranked = sorted(set(members) - scores.keys()) if scores else []
    return places + [Place(member=member, score=None, rank=None) for member in unranked]


def agreement(ballots: Ballots) -> float | None:
    """How often two ballots order a pair that both rank alike. None if they share no pair."""
    pairings = _pairings(ballots)
    alike = sum(comb(times, 2) for times in pairings.values())
    opposed = sum(times * pairings[b, a] for (a, b), times in pairings.items() if a < b)
    return alike / (alike + opposed) if alike or opposed else None


def _pairings(ballots: Ballots) -> Counter[tuple[str, str]]:
    return Counter(pair for ballot in ballots for pair in combinations(ballot, 2))
