"""A proposal's rounds, laid out so that agreement, dissent and movement can be seen."""

from collections import defaultdict
from dataclasses import dataclass
from typing import get_args

from unswayed.proposals.resources import Finding, Opinion, Proposal, Round, Vote

# With more voters than this, those who voted alike are shown together.
MOST_SHOWN = 8
# How many findings the page opens with, unless more than that are blockers.
SHORT_LIST = 6

Sides = dict[Vote, list[Opinion]]


@dataclass(frozen=True)
class Path:
    voters: list[str]
    votes: list[Vote]


@dataclass(frozen=True)
class Point:
    finding: Finding
    # What each voter wrote on it in this round, by the voter's id.
    said: dict[str, list[str]]


def short_list(findings: list[Finding]) -> tuple[list[Finding], list[Finding]]:
    """The first of these ranked findings, with every blocker, and the rest."""
    cut = max(SHORT_LIST, sum(one.severity == "blocker" for one in findings))
    return findings[:cut], findings[cut:]


def points(round: Round) -> tuple[list[Point], dict[str, list[Point]]]:
    """The matrix's rows, and by author the minor findings that nobody else raised.

    A finding that only an earlier proposal raised is nobody's concern in this round.
    """
    raised = {(said.agent_id, text) for said in round.opinions for text in said.concerns}
    rows, alone = [], defaultdict(list)
    for finding in round.findings:
        point = Point(finding, {})
        for concern in finding.concerns:
            if (concern.agent_id, concern.text) in raised:
                point.said.setdefault(concern.agent_id, []).append(concern.text)
        if len(point.said) == 1 and finding.severity == "minor":
            alone[next(iter(point.said))].append(point)
        elif point.said:
            rows.append(point)
    return rows, dict(alone)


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
