"""A proposal's findings: the short list that a result opens with, and each one in full."""

from collections.abc import Collection, Iterator, Sequence

from unswayed.proposals import wording
from unswayed.proposals.resources import ConcernDetail, Finding, Proposal, Round
from unswayed.reports.outline import Block, Box, Paragraph, Tone, Verbatim, items
from unswayed.runs.resources import Citation
from unswayed.text.showing import count, one_line

# What keeps the short list to about one screen. No blocker or major finding is left out of it.
MOST_IN_BOXES = 5
MOST_MINOR = 6
MOST_SETTLED = 4

_TONES: dict[str, Tone] = {"blocker": "bad", "major": "warning", "minor": "plain"}


def standing(proposal: Proposal, dissenters: Collection[str]) -> list[Block]:
    """A dissenter's minor findings are listed too, however many the majority has."""
    grave = [one for one in proposal.findings if one.severity != "minor"]
    minor = [one for one in proposal.findings if one.severity == "minor"]
    boxed = max(MOST_IN_BOXES, sum(one.severity == "blocker" for one in grave))
    listed = [
        one
        for place, one in enumerate(minor)
        if place < MOST_MINOR or one.raised_by.keys() & dissenters
    ]
    return [
        *(_box(one) for one in grave[:boxed]),
        *items(*map(_line, grave[boxed:] + listed), _rest(len(minor) - len(listed), "minor ")),
    ]


def settled(proposal: Proposal) -> list[Block]:
    found = proposal.settled_findings
    lines = (
        (
            f"{wording.settled_as(one).capitalize()} {wording.kind(one)}{wording.at(one)}",
            f"“{one_line(one.text, 80)}” {one_line(wording.settled_because(one), 160)}",
        )
        for one in found[:MOST_SETTLED]
    )
    return items(*lines, _rest(len(found) - MOST_SETTLED, "settled "))


def in_full(proposal: Proposal, found: Sequence[Finding], round: Round) -> list[Block]:
    """Every wording under its own author, with what that author cited and would do about it."""
    details = {
        (opinion.agent_id, text): detail
        for earlier in proposal.rounds[: round.round_number]
        for opinion in earlier.opinions
        for text, detail in zip(opinion.concerns, opinion.details, strict=True)
    }

    def blocks(finding: Finding) -> Iterator[Block]:
        yield from _quote(finding)
        said = [(one, details.get((one.agent_id, one.text))) for one in finding.concerns]
        yield from items(
            *((proposal.names[one.agent_id], concern(one.text, own, finding)) for one, own in said),
            ("Fix", finding.fix),
        )
        if examined := finding.examination:
            label = f"Examined by {examined.model}{wording.at(examined)}"
            yield Paragraph(examined.reason, label + _not_found(examined))
            yield from _quote(examined)
        yield from items(
            *(
                (f"{wording.closed(finding, one.state).capitalize()} by {one.name}", one.note)
                for one in finding.answers
            )
        )

    return [
        Box(wording.finding_title(one), list(blocks(one)), _tag(one), _tone(one)) for one in found
    ]


def concern(text: str, own: ConcernDetail | None, finding: Finding | None = None) -> str:
    """A concern's text, and those of its details that its finding does not show."""
    if own is None:
        return text
    told = [
        own.severity if not finding or own.severity != finding.severity else None,
        f"on “{own.option}”" if own.option and not finding else None,
        own.place if not finding or own.place != finding.place else None,
        f"fix: {own.fix}" if own.fix and not (finding and own.fix == finding.fix) else None,
    ]
    return f"{text} ({'; '.join(filter(None, told))})" if any(told) else text


def _box(finding: Finding) -> Box:
    lines = [one_line(finding.text, 500)]
    if finding.quote and not finding.path and finding.quote not in finding.text:
        lines.insert(0, f"“{one_line(finding.quote, 120)}”")
    if finding.fix:
        lines.append(f"Fix: {one_line(finding.fix, 300)}")
    title = wording.finding_title(finding)
    return Box(title, [Paragraph("\n".join(lines))], _tag(finding), _tone(finding))


def _line(finding: Finding) -> tuple[str, str]:
    marks = wording.finding_marks(finding, brief=finding.severity == "minor")
    return wording.finding_title(finding), f"{one_line(finding.text, 140)} ({', '.join(marks)})"


def _rest(more: int, kind: str) -> tuple[str, str | None]:
    return "", f"And {count(more, f'more {kind}finding')}, in the whole record." * (more > 0)


def _tag(finding: Finding) -> str:
    return ", ".join(wording.finding_marks(finding))


def _tone(finding: Finding) -> Tone:
    return _TONES[finding.severity] if finding.stands else "plain"


def _quote(citation: Citation) -> list[Block]:
    return [Verbatim(citation.quote)] if citation.quote else []


def _not_found(citation: Citation) -> str:
    return f" ({wording.NOT_FOUND})" if citation.quote and not citation.quoted else ""
