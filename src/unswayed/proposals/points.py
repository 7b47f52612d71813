"""A round's findings as the concerns matrix shows them: each text under its own author."""

from unswayed.proposals.resources import Finding, Round

# What each author wrote on one point, by the author's id.
Point = dict[str, list[str]]


def of(round: Round) -> tuple[list[Point], Point]:
    """The points that several voters share, and what each raised alone."""
    points = [by_author(finding) for finding in round.findings]
    alone: Point = {}
    for point in (point for point in points if len(point) == 1):
        for author, texts in point.items():
            alone.setdefault(author, []).extend(texts)
    return [point for point in points if len(point) > 1], alone


def by_author(finding: Finding) -> Point:
    point: Point = {}
    for concern in finding.concerns:
        point.setdefault(concern.agent_id, []).append(concern.text)
    return point
