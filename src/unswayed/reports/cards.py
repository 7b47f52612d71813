"""A crux card as something to read, and as the start of a proposal."""

from collections.abc import Mapping

from unswayed.crux.resources import Card
from unswayed.debates.resources import DebateCard
from unswayed.reports import as_markdown
from unswayed.reports.outline import Block, Box, Depth, Paragraph, Report, Section, headline, items
from unswayed.runs.resources import Citation
from unswayed.text.showing import one_line


def outline(card: DebateCard) -> Report:
    state = "Resolved" if card.resolved else "The personas still disagree"
    verdict = f"Overtaken by the card {card.superseded_by}." if card.superseded_by else f"{state}."
    said = (
        (card.names[line.persona_id], with_source(line.content, line.citation))
        for line in card.transcript
    )
    sections = [
        Section("card", "", [card_box(card, card.names)], Depth.SHORT),
        Section("room", "The room", items(*said)),
    ]
    footer = f"Unswayed, card {card.id} of the debate {card.debate_id}."
    return Report("Crux card", headline(card.topic), verdict, "plain", sections, footer)


def card_box(
    card: Card, names: Mapping[str, str], *more: Block, labels: Mapping[str, str] | None = None
) -> Box:
    """`labels` has what a reader calls other cards."""

    def called(id: str | None) -> str | None:
        return id and (labels or {}).get(id, f"card {id}")

    sides = {
        names.get(id, id): f"{side.position}. {with_source(side.reasoning, side.citation)}\n"
        f"Would change its mind: {side.falsifier}"
        for id, side in card.personas.items()
    }
    lines = [
        ("Overtaken after a challenge, by", called(card.superseded_by)),
        ("Answers a challenge to", called(card.challenges)),
        *((f"{names.get(id, id)}, to the challenger", text) for id, text in card.answers.items()),
        *sides.items(),
        ("Root cause", card.diagnosis),
        ("What changed", card.resolution),
        ("Next test", card.next_test),
    ]
    state = "overtaken" if card.superseded_by else "resolved" if card.resolved else "unresolved"
    return Box(
        card.question,
        [*(Paragraph(text, label) for label, text in lines if text), *more],
        f"{card.disagreement_type}, {state}",
        "good" if state == "resolved" else "plain",
    )


def with_source(text: str, citation: Citation | None) -> str:
    if not (citation and citation.quote):
        return text
    found = citation.place or "quote checked" if citation.quoted else "quote not found"
    return f"{text} [{found}: “{one_line(citation.quote, 300)}”]"


def as_proposal(card: DebateCard) -> tuple[str, str]:
    """A title, and a text in Markdown that a voter can judge without the debate."""
    ways = items(*((card.names[id], side.falsifier) for id, side in card.personas.items()))
    test = [Paragraph(card.next_test)] if card.next_test else []
    no_test = [Paragraph("The personas agreed on no test. Look for what would move them:"), *ways]
    source = f"From the crux card {card.id}, in a debate among model personas on: "
    sections = [
        Section("", "What is proposed", [*test] or no_test),
        Section(
            "",
            "What it would settle",
            [card_box(card.model_copy(update={"next_test": None}), card.names)],
        ),
        Section("", "", [Paragraph(source + one_line(card.topic, 300))]),
    ]
    return one_line(f"Test: {card.question}", 300), "\n\n".join(map(as_markdown.section, sections))
