"""What a report says, apart from its format. Every string here is text, and never markup."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import IntEnum
from typing import Literal

from unswayed.proposals.amendments import Passage
from unswayed.runs.resources import Usage
from unswayed.text.kinds import TextKind, readable
from unswayed.text.showing import count, dollars, one_line

Tone = Literal["plain", "good", "bad", "warning"]


@dataclass(frozen=True)
class Heading:
    """A heading inside a section."""

    text: str


@dataclass(frozen=True)
class Paragraph:
    """Word for word. What stands in backticks is shown as code."""

    text: str
    label: str = ""


@dataclass(frozen=True)
class Items:
    lines: list[Paragraph]


@dataclass(frozen=True)
class Prose:
    """Written in Markdown. Its lists, emphasis, tables and code are kept, and the rest is text."""

    text: str


@dataclass(frozen=True)
class Verbatim:
    text: str
    language: str = ""


@dataclass(frozen=True)
class Marked:
    """A passage with the words that went and came."""

    parts: Passage


@dataclass(frozen=True)
class Box:
    """One voice, or one warning, set apart from the report's own words."""

    title: str
    blocks: list["Block"]
    tag: str = ""
    tone: Tone = "plain"


Block = Heading | Paragraph | Items | Prose | Verbatim | Marked | Box


class Depth(IntEnum):
    """How far a reader must want to go to be shown a section."""

    SHORT = 1
    SUMMARY = 2
    RECORD = 3


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    blocks: list[Block]
    depth: Depth = Depth.RECORD
    # What takes the place of its blocks anywhere but in the whole record.
    abridged: list[Block] | None = None
    folded: bool = False


@dataclass(frozen=True)
class Report:
    kind: str
    title: str
    verdict: str
    tone: Tone
    sections: list[Section]
    footer: str

    def __post_init__(self) -> None:
        self.sections[:] = [section for section in self.sections if section.blocks]

    def blocks_of(self, name: str) -> list[Block]:
        return [block for one in self.sections if one.name == name for block in one.blocks]

    def short(self) -> "Report":
        """The verdict, what to act on and what to do next. Never the text under review."""
        return self.down_to(Depth.SHORT)

    def down_to(self, depth: Depth) -> "Report":
        kept = [
            replace(one, blocks=one.abridged) if one.abridged and depth < Depth.RECORD else one
            for one in self.sections
            if one.depth <= depth
        ]
        return replace(self, sections=kept)


def headed(title: str, blocks: list[Block]) -> list[Block]:
    return [Heading(title), *blocks] if blocks else []


def document(text: str, kind: TextKind) -> list[Block]:
    """A user's text, as its kind is shown."""
    if not text.strip():
        return []
    if kind == "markdown":
        return [Box("", [Prose(text)])]
    return [Verbatim(readable(text, kind), "diff" if kind == "diff" else "")]


def items(*lines: tuple[str, str | None]) -> list[Block]:
    """Pairs of a label and a text. One with no text is left out."""
    kept = [Paragraph(text, label) for label, text in lines if text]
    return [Items(kept)] if kept else []


def headline(text: str) -> str:
    return one_line(text, 140)


def moment(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def footer(id: str, usage: Usage) -> str:
    if not usage.calls:
        return f"Unswayed, {id}."
    cost = dollars(usage.cost)
    tokens = count(usage.input_tokens + usage.output_tokens, "token")
    return f"Unswayed, {id}. {count(usage.calls, 'model call')}, {tokens}, {cost}."
