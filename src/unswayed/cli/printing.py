"""A report on stdout: wrapped and coloured for a terminal, and plain paragraphs for a pipe."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.markdown import Markdown, MarkdownElement, TableElement
from rich.padding import Padding
from rich.styled import Styled
from rich.table import Table
from rich.text import Text

from unswayed.cli.terminal import for_log, out, plain
from unswayed.reports import as_text, prose
from unswayed.reports.outline import (
    Block,
    Box,
    Heading,
    Items,
    Marked,
    Paragraph,
    Prose,
    Report,
    Verbatim,
)

WIDEST = 100

_COLOURS = {"good": "green", "bad": "red", "warning": "yellow", "del": "red", "ins": "green"}


def show(report: Report) -> None:
    if not out.is_terminal:
        out.file.write(for_log(as_text.document(report)))
        out.file.flush()
        return
    parts: list[RenderableType] = [_title(report.verdict, report.tone), plain(report.title)]
    for section in report.sections:
        heading = [plain(section.title, "bold underline")] if section.title else []
        drawing = Group(*heading, *_spaced(section.blocks))
        parts += [Text(), Styled(drawing, "dim") if section.folded else drawing]
    out.print(Group(*parts, Text(), plain(report.footer, "dim")), width=min(out.width, WIDEST))


def drawn(block: Block) -> RenderableType:
    match block:
        case Heading(text):
            return _title(text)
        case Paragraph(text, label):
            said = (plain(piece, "cyan" * is_code) for piece, is_code in prose.words(text))
            return Text.assemble(_title(f"{label}: " * bool(label)), *said, overflow="fold")
        case Items(lines):
            listed = Table.grid(padding=(0, 1))
            for line in lines:
                listed.add_row("•", drawn(line))
            return listed
        case Prose(text):
            tokens, markdown = prose.parse(text), _Markdown("", code_theme="ansi_dark")
            markdown.parsed = tokens or []
            return markdown if tokens else plain(text)
        case Verbatim(text):
            return plain(text.strip("\n"))
        case Marked(parts):
            marked = Text().join(
                plain(as_text.MARKS[mark].format(words), _COLOURS.get(mark, ""))
                for mark, words in parts
            )
            marked.rstrip()
            return marked
        case Box(title, inside, tag, tone):
            top = Text.assemble(_title(title, tone), plain(f" ({tag})" * bool(tag), "dim"))
            body = Group(*_spaced(inside))
            return Group(top, Padding(body, (0, 0, 0, 2), expand=False)) if title else body


def _title(text: str, tone: str = "plain") -> Text:
    return plain(text, f"bold {_COLOURS.get(tone, '')}")


def _spaced(blocks: Iterable[Block]) -> Iterator[RenderableType]:
    for place, block in enumerate(blocks):
        yield from (Text(), drawn(block)) if place else (drawn(block),)


class _FoldedTable(TableElement):
    """Rich would cut off a word that is wider than its column."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            for column in table.columns if isinstance(table, Table) else ():
                column.overflow = "fold"
            yield table


class _Markdown(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = Markdown.elements | {
        "table_open": _FoldedTable
    }
