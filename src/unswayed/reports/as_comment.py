"""A report's short form as a comment on a pull request."""

from collections.abc import Sequence
from dataclasses import replace

from unswayed.reports import as_markdown
from unswayed.reports.outline import Block, Box, Items, Paragraph, Prose, Report, Section

# The first line, by which a pipeline finds its comment again.
MARKER = "<!-- unswayed -->"
# GitHub takes 65,536 characters. This is in bytes, and leaves a pipeline room to add its own.
MOST_BYTES = 60_000


def comment(report: Report) -> str:
    """If it is too long, all sections are cut alike, so that none pushes out the dissent."""
    most = MOST_BYTES
    while len((text := _written(report.short(), most)).encode()) > MOST_BYTES:
        most //= 2
    return text


def _written(report: Report, most: int) -> str:
    parts = [
        f"{MARKER}\n### {as_markdown.inline(_cut(report.verdict, most))}",
        *(_section(section, most) for section in report.sections),
        f"<sub>{as_markdown.inline(report.footer)}</sub>",
    ]
    return "\n\n".join(parts) + "\n"


def _section(section: Section, most: int) -> str:
    title, body = (
        as_markdown.inline(section.title),
        as_markdown.blocks(_blocks(section.blocks, most)),
    )
    if section.folded:
        return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"
    return f"#### {title}\n\n{body}" if title else body


def _blocks(blocks: Sequence[Block], most: int) -> list[Block]:
    return [*(_block(one, most) for one in blocks[: _room(most)]), *_left_out(blocks, most)]


def _block(block: Block, most: int) -> Block:
    match block:
        case Paragraph():
            return _paragraph(block, most)
        case Items(lines):
            kept = [_paragraph(line, most) for line in lines[: _room(most)]]
            return Items(kept + _left_out(lines, most))
        case Box(title, inside, tag, tone):
            return Box(_cut(title, most), _blocks(inside, most), _cut(tag, most), tone)
        case Prose(text):
            return replace(block, text=_cut(text, most))
    return block


def _paragraph(paragraph: Paragraph, most: int) -> Paragraph:
    return Paragraph(_cut(paragraph.text, most), _cut(paragraph.label, most))


def _left_out(all: Sequence[Block], most: int) -> list[Paragraph]:
    more = len(all) - _room(most)
    return [Paragraph(f"And {more:,} more, in the whole record.")] if more > 0 else []


def _room(most: int) -> int:
    """How many entries a list keeps, where a text keeps `most` characters."""
    return most // 10


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
