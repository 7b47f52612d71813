"""A report as plain paragraphs, for a pipe or an agent. No line is wrapped, and none escaped."""

from collections.abc import Iterable
from textwrap import indent

from unswayed.reports.outline import (
    Block,
    Box,
    Heading,
    Items,
    Marked,
    Paragraph,
    Prose,
    Report,
    Section,
    Verbatim,
)
from unswayed.text.showing import visible

MARKS = {"same": "{}", "del": "[-{}-]", "ins": "{{+{}+}}"}


def document(report: Report) -> str:
    head = visible(f"{report.verdict}\n{report.title}")
    return "\n\n".join([head, *map(section, report.sections), report.footer]) + "\n"


def section(part: Section) -> str:
    return visible((f"## {part.title}\n\n" if part.title else "") + _blocks(part.blocks))


def _blocks(parts: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, parts)))


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"### {text}"
        case Paragraph(text, label):
            return f"{label}: {text}" if label else text
        case Items(lines):
            return "\n".join(f"- {indent(_block(line), '  ').lstrip()}" for line in lines)
        case Prose(text) | Verbatim(text):
            return text.strip("\n")
        case Marked(parts):
            return "".join(MARKS[mark].format(words) for mark, words in parts).rstrip()
        case Box(title, inside, tag):
            top = f"{title} ({tag})" if tag else title
            return f"{top}\n{indent(_blocks(inside), '  ')}".rstrip() if top else _blocks(inside)
