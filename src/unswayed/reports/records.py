"""A decision as a short page in the MADR layout, for a repository."""

from collections.abc import Mapping
from dataclasses import dataclass

from unswayed.proposals import dissent, wording
from unswayed.proposals.resources import Finding, Opinion, Proposal
from unswayed.reports import as_markdown
from unswayed.reports.as_markdown import inline
from unswayed.reports.outline import Block, Paragraph, Section, document, headed, items
from unswayed.text import diffs
from unswayed.text.showing import count, one_line

# A record is to be read in a minute or two. It says where the rest is.
CONTEXT_CHARACTERS, CONTEXT_LINES = 2000, 30
MOST_LISTED, LONGEST_POINT = 5, 500


@dataclass(frozen=True)
class Entry:
    """What the index and other records show of one."""

    file: str
    title: str
    status: str
    date: str


def status(proposal: Proposal) -> str:
    if proposal.superseded_by:
        return "superseded"
    return "accepted" if proposal.resolution == "approved" else "rejected"


def front_matter(proposal: Proposal) -> dict[str, object]:
    deciders = [proposal.names[proposal.decision.by]] if proposal.decision else []
    voters = [f"{one.name} ({one.model})" if one.model else one.name for one in proposal.voters]
    fields: dict[str, object] = {
        "title": proposal.title,
        "status": status(proposal),
        "date": proposal.resolved_at and proposal.resolved_at.date(),
        "decision-makers": deciders or voters,
        "consulted": deciders and voters,
        "supersedes": proposal.resolution == "approved" and proposal.supersedes,
        "superseded-by": proposal.superseded_by,
    }
    return {name: value for name, value in fields.items() if value}


def page(proposal: Proposal, entries: Mapping[str, Entry]) -> str:
    """Without its front matter. `entries` has the records that it can link to, by their ids."""

    def link(id: str) -> str:
        return f"{_link(entries[id])} (`{id}`)" if id in entries else f"`{id}`"

    replaced = proposal.supersedes if proposal.resolution == "approved" else None
    options = proposal.options or ["Go ahead as proposed", "Do not go ahead"]
    sections = {
        "Context and Problem Statement": _context(proposal),
        "Considered Options": items(*(("", option) for option in options)),
        "Decision Outcome": _outcome(proposal),
        "Conditions": items(*map(_condition, _conditions(proposal))),
        "Dissent": _dissent(proposal),
    }
    links = [
        *(f"Superseded by {link(id)}" for id in [proposal.superseded_by] if id),
        *(f"Supersedes {link(id)}" for id in [replaced] if id),
        *(f"Related to {link(id)}" for id in proposal.related if id != replaced),
        f"The whole record: `unswayed show {proposal.id} --format md`",
    ]
    parts = [
        f"# {inline(proposal.title)}",
        *(f"**Superseded by {link(id)}.**" for id in [proposal.superseded_by] if id),
        *(as_markdown.section(Section("", *one)) for one in sections.items() if one[1]),
        "## Links",
        "\n".join(f"- {line}" for line in links),
    ]
    return "\n\n".join(parts) + "\n"


def index(entries: Mapping[str, Entry]) -> str:
    listed = sorted(entries.values(), key=lambda one: one.file)
    rows = [f"| {_link(one)} | {inline(one.status)} | {inline(one.date)} |" for one in listed]
    head = ["# Decisions", "", "| Decision | Status | Date |", "| --- | --- | --- |"]
    return "\n".join([*head, *rows]) + "\n"


def _link(entry: Entry) -> str:
    return as_markdown.link(entry.title, entry.file)


def _context(proposal: Proposal) -> list[Block]:
    text = proposal.description
    if proposal.text_kind == "diff":
        paths = diffs.changed_files(text)
        named = one_line(", ".join(paths), LONGEST_POINT)
        return [Paragraph(f"A change to {count(len(paths), 'file')}: {named}")]
    start = "\n".join(text[:CONTEXT_CHARACTERS].split("\n")[:CONTEXT_LINES])
    if start.strip() == text.strip():
        return document(text, proposal.text_kind) or [Paragraph(proposal.title)]
    whole_paragraphs = start.rpartition("\n\n")[0] or start
    rest = Paragraph("The text goes on in the whole record.")
    return [*document(whole_paragraphs, proposal.text_kind), rest]


def _outcome(proposal: Proposal) -> list[Block]:
    side, last = dissent.decided(proposal.resolution, proposal.choice), proposal.rounds[-1]
    note = proposal.decision.note if proposal.decision else None
    risks = [one for one in proposal.findings if one.option in (None, proposal.choice)]
    is_approved = proposal.resolution == "approved"
    return [
        Paragraph(wording.verdict(proposal.model_copy(update={"superseded_by": None}))),
        *items(
            ("The decider's note", note and one_line(note, 2 * LONGEST_POINT)),
            *(tally.partition(": ")[::2] for tally in wording.tallies(proposal)),
            *_few([_said(proposal, one) for one in last.opinions if one.stance == side]),
            ("Independence", wording.independence(proposal)),
        ),
        *headed(
            "Consequences" if is_approved else "Findings",
            items(*_few([_finding(one) for one in risks if not one.is_condition])),
        ),
    ]


def _conditions(proposal: Proposal) -> list[Finding]:
    return [one for one in (*proposal.findings, *proposal.settled_findings) if one.is_condition]


def _condition(one: Finding) -> tuple[str, str]:
    ended = f"{wording.settled_as(one).capitalize()}. {wording.settled_because(one)}"
    told = [one.text, "It was left open." if one.stands else ended]
    return ", ".join(one.raised_by.values()), "\n".join(one_line(x, LONGEST_POINT) for x in told)


def _dissent(proposal: Proposal) -> list[Block]:
    side = dissent.decided(proposal.resolution, proposal.choice)
    opposed = dissent.against(side, [round.opinions for round in proposal.rounds])
    said = [_said(proposal, one, f" ({one.stance}, in round {number})") for number, one in opposed]
    return items(*said) or [Paragraph("Nobody voted otherwise.")]


def _said(proposal: Proposal, opinion: Opinion, aside: str = "") -> tuple[str, str]:
    return proposal.names[opinion.agent_id] + aside, one_line(opinion.reasoning, LONGEST_POINT)


def _finding(one: Finding) -> tuple[str, str]:
    return wording.finding_title(one), one_line(one.text, LONGEST_POINT)


def _few(lines: list[tuple[str, str]]) -> list[tuple[str, str]]:
    more = len(lines) - MOST_LISTED
    return lines[:MOST_LISTED] + [("", f"And {more:,} more, in the whole record.")] * (more > 0)
