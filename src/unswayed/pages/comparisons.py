"""A proposal's rounds, laid out so that agreement, dissent and movement can be seen."""

from collections import defaultdict
from dataclasses import dataclass
from typing import get_args

from unswayed.proposals.resources import Opinion, Proposal, Round, Vote

# With more voters than this, those who voted alike are shown together.
MOST_SHOWN = 8

Sides = dict[Vote, list[Opinion]]


@dataclass(frozen=True)
class Path:
    voters: list[str]
    votes: list[Vote]


def sides(round: Round) -> Sides:
    return {vote: [said for said in round.opinions if said.vote == vote] for vote in get_args(Vote)}


def smallest_first(sides: Sides) -> list[list[Opinion]]:
    """Those who abstain take no side, and come last."""
    taken = filter(None, sides.values())
    return sorted(taken, key=lambda side: (side[0].vote == "abstain", len(side)))


def paths(proposal: Proposal) -> list[Path]:
    """Each voter's votes across the revealed rounds."""
    votes: dict[str, list[Vote]] = defaultdict(list)
    for round in proposal.rounds:
        for opinion in round.opinions if round.revealed else ():
            votes[opinion.agent_id].append(opinion.vote)
    if len(votes) <= MOST_SHOWN:
        return [Path([voter], path) for voter, path in votes.items()]
    alike = defaultdict(list)
    for voter, path in votes.items():
        alike[tuple(path)].append(voter)
    return sorted((Path(v, list(path)) for path, v in alike.items()), key=lambda p: -len(p.voters))
