"""A council's short form as one chat message, in the three parts in which it is streamed."""

from textwrap import indent

from unswayed.reports import as_text
from unswayed.reports.outline import Items, Prose, Report


def notices(report: Report) -> list[str]:
    lists = [block for block in report.blocks_of("notices") if isinstance(block, Items)]
    return [f"{indent(line.text, '> ')}\n\n" for listed in lists for line in listed.lines]


def answer(report: Report) -> str:
    """As its model wrote it, since its start may have been streamed already."""
    return "".join(one.text for one in report.blocks_of("synthesis") if isinstance(one, Prose))


def appendix(report: Report) -> str:
    rest = [one for one in report.short().sections if one.name not in ("notices", "synthesis")]
    return "\n\n".join(["\n\n---", *map(as_text.section, rest)]) if rest else ""
