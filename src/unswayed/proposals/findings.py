"""A round's concerns about one fault become one finding, which keeps every wording."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, count

from unswayed.proposals.concerns import plain
from unswayed.proposals.resources import SEVERITIES, Concern, ConcernDetail, Finding
from unswayed.proposals.state import State
from unswayed.runs.resources import Citation
from unswayed.text import grouping
from unswayed.text.embeddings import Embed

# Reviewers of one fault point this many lines apart at most.
NEAR = 2

_LEADING_QUOTE = re.compile(r"""\A\s*(?:“[^”]+”|"[^"]+"|'[^']+')[\s:—–-]+(?=\w.{15})""")


def of_round(state: State, embed: Embed) -> list[Finding]:
    """Every concern of the present round is in exactly one."""
    raised = [
        (Concern(agent_id=opinion.agent_id, text=text), detail)
        for opinion in state.round.opinions
        for text, detail in zip(opinion.concerns, opinion.details, strict=True)
    ]
    cited = [n for n, (_, detail) in enumerate(raised) if detail.path or detail.quote]
    apart, near = [], []
    for pair in combinations(cited, 2):
        (first, here), (second, there) = (raised[n] for n in pair)
        if first.agent_id == second.agent_id or are_apart(here, there):
            apart.append(pair)
        elif are_together(here, there):
            near.append(pair)
    apart += [
        (first, second)
        for (first, (_, here)), (second, (_, there)) in combinations(enumerate(raised), 2)
        if here.option != there.option
    ]
    texts = [concern.text for concern, _ in raised]
    groups = group(state, texts, embed, apart=apart, near=near)
    numbers = count(max(map(number_of, state.every_finding), default=0) + 1)
    return [_finding(state, next(numbers), [raised[n] for n in found]) for found in groups] + [
        _finding(state, next(numbers), alike).model_copy(update={"is_condition": True})
        for alike in _conditions(state)
    ]


def _conditions(state: State) -> list[list[tuple[Concern, ConcernDetail]]]:
    """Each is a blocker. Only the same words are joined, since each must be met in full."""
    alike = defaultdict(list)
    for opinion in state.round.opinions:
        detail = ConcernDetail(severity="blocker", option=opinion.choice)
        for text in opinion.conditions:
            concern = Concern(agent_id=opinion.agent_id, text=text)
            alike[plain(text), opinion.choice].append((concern, detail))
    return list(alike.values())


def group(
    state: State,
    texts: Sequence[str],
    embed: Embed,
    *,
    apart: Sequence[tuple[int, int]],
    near: Sequence[tuple[int, int]],
) -> list[list[int]]:
    """A leading quotation is left out, since two concerns on one passage need not be one."""
    points = [_LEADING_QUOTE.sub("", text) or text for text in texts]
    source = f"{state.title}\n\n{state.round.description}"
    return grouping.group(points, source, embed, apart=apart, near=near)


def are_apart(here: Citation, there: Citation) -> bool:
    if not (here.path and there.path):
        return False
    if here.path != there.path:
        return True
    return bool(here.line and there.line) and not are_together(here, there)


def are_together(here: Citation, there: Citation) -> bool:
    if here.path != there.path:
        return False
    if here.line and there.line:
        return here.line <= _last_line(there) + NEAR and there.line <= _last_line(here) + NEAR
    return bool(here.quote and there.quote) and here.quote == there.quote


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """Conditions and the gravest first, then the most shared, then the best supported."""
    return sorted(
        findings,
        key=lambda one: (
            not one.stands,
            not one.is_condition,
            SEVERITIES.index(one.severity),
            -len(one.raised_by),
            one.verdict != "confirmed",
            not one.quoted,
        ),
    )


def id_for(proposal: str, number: int) -> str:
    return f"{proposal}-{number}"


def proposal_of(id: str) -> str:
    return id.rpartition("-")[0]


def number_of(finding: Finding) -> int:
    return int(finding.id.rpartition("-")[2])


def _last_line(citation: Citation) -> int:
    spans = citation.quoted and citation.quote and not citation.removed
    return (citation.line or 0) + (str(citation.quote).strip().count("\n") if spans else 0)


def _finding(state: State, number: int, raised: list[tuple[Concern, ConcernDetail]]) -> Finding:
    severity = min((detail.severity for _, detail in raised), key=SEVERITIES.index)
    raised = sorted(raised, key=lambda one: (SEVERITIES.index(one[1].severity), not one[1].quoted))
    details = [detail for _, detail in raised]
    lead = next((detail for detail in details if detail.path or detail.quote), details[0])
    voters = [voter for voter in state.voters if any(c.agent_id == voter.id for c, _ in raised)]
    return Finding(
        **lead.model_dump() | {"severity": severity},
        id=(id := id_for(state.id, number)),
        origin=id,
        concerns=[concern for concern, _ in raised],
        raised_by={voter.id: voter.name for voter in voters},
        by_seats=all(voter.kind == "model" for voter in voters),
        version=state.round.version,
    )
