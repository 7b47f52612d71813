"""A proposal's rounds, laid out so that agreement, dissent and movement can be seen."""

from collections import defaultdict
from dataclasses import dataclass
from typing import get_args

from unswayed.proposals.resources import Finding, Opinion, Proposal, Round, Stance, Vote

# With more voters than this, those who voted alike are shown together.
MOST_SHOWN = 8
# How many findings the page opens with, unless more than that are blockers.
SHORT_LIST = 6

Sides = dict[Stance, list[Opinion]]


@dataclass(frozen=True)
class Path:
    voters: list[str]
    # None for a round in which a quorum went without them.
    stances: list[Stance | None]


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
    raised = {
        (said.agent_id, text)
        for said in round.opinions
        for text in (*said.concerns, *said.conditions)
    }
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
    """Each option that was chosen is a side of its own."""
    found: Sides = {}
    for said in sorted(round.opinions, key=lambda said: get_args(Vote).index(said.vote)):
        found.setdefault(said.stance, []).append(said)
    return found


def opponents(said: Opinion, sides: Sides) -> list[Opinion]:
    others = (side for stance, side in sides.items() if stance != said.stance)
    return [one for side in others for one in side if one.vote != "abstain"]


def smallest_first(sides: Sides) -> list[list[Opinion]]:
    """Those who abstain take no side, and come last."""
    return sorted(sides.values(), key=lambda side: (side[0].vote == "abstain", len(side)))


def paths(proposal: Proposal) -> list[Path]:
    """Each voter's votes across the revealed rounds."""
    rounds = [{o.agent_id: o.stance for o in r.opinions} for r in proposal.rounds if r.revealed]
    votes = {id: [round.get(id) for round in rounds] for id in proposal.required}
    if len(votes) <= MOST_SHOWN:
        return [Path([voter], path) for voter, path in votes.items()]
    alike = defaultdict(list)
    for voter, path in votes.items():
        alike[tuple(path)].append(voter)
    return sorted((Path(v, list(path)) for path, v in alike.items()), key=lambda p: -len(p.voters))
