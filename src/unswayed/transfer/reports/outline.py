"""What a report says, apart from its format. Every string here is text, and never markup."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from unswayed.proposals.amendments import Passage
from unswayed.runs.resources import Usage
from unswayed.text.kinds import TextKind, readable
from unswayed.text.showing import count, dollars

Tone = Literal["plain", "good", "bad", "warning"]


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Line:
    text: str
    label: str = ""


@dataclass(frozen=True)
class Items:
    lines: list[Line]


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
class Table:
    head: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Box:
    """One voice, or one warning, set apart from the report's own words."""

    title: str
    blocks: list["Block"]
    tag: str = ""
    tone: Tone = "plain"


Block = Heading | Line | Items | Prose | Verbatim | Marked | Table | Box


@dataclass(frozen=True)
class Report:
    kind: str
    title: str
    outcome: str
    tone: Tone
    blocks: list[Block]
    footer: str


def section(title: str, blocks: list[Block], level: int = 2) -> list[Block]:
    return [Heading(title, level), *blocks] if blocks else []


def document(text: str, kind: TextKind) -> list[Block]:
    """A user's text, as its kind is shown."""
    if not text.strip():
        return []
    if kind == "markdown":
        return [Box("", [Prose(text)])]
    return [Verbatim(readable(text, kind), "diff" if kind == "diff" else "")]


def items(*lines: tuple[str, str | None]) -> list[Block]:
    """Pairs of a label and a text. One with no text is left out."""
    kept = [Line(text, label) for label, text in lines if text]
    return [Items(kept)] if kept else []


def headline(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 140 else f"{line[:139].rstrip()}…"


def moment(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def footer(id: str, usage: Usage) -> str:
    if not usage.calls:
        return f"Unswayed, {id}."
    cost = dollars(usage.cost)
    tokens = count(usage.input_tokens + usage.output_tokens, "token")
    return f"Unswayed, {id}. {count(usage.calls, 'model call')}, {tokens}, {cost}."
