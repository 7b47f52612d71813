"""A report in Markdown. Nothing that was written by others can act as markup in it."""

import re
from collections.abc import Iterable

from markdown_it.tree import SyntaxTreeNode

from unswayed.reports import prose
from unswayed.reports.outline import (
    Block,
    Box,
    Heading,
    Items,
    Line,
    Marked,
    Prose,
    Report,
    Section,
    Table,
    Verbatim,
)
from unswayed.text.showing import visible

# GitHub makes links of addresses and mentions whatever is escaped in them, but not in code.
_WORD = re.compile(r"([A-Za-z0-9_.~:/?#@%&=+-]+)")
_LINKED = re.compile(r"://|www\.|@\w|#\d", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*\[|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|#(?=\s*$)")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[#>+=:-]))", re.MULTILINE)
_MARKS = {"same": "", "del": "~~", "ins": "**"}


def document(report: Report) -> str:
    head = [f"# {inline(report.title)}", f"**{inline(report.verdict)}**"]
    return "\n\n".join([*head, *map(section, report.sections), "---", inline(report.footer)]) + "\n"


def section(part: Section) -> str:
    return (f"## {inline(part.title)}\n\n" if part.title else "") + blocks(part.blocks)


def blocks(parts: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, parts)))


def inline(text: str) -> str:
    """As text, on one line."""
    return _starting_no_block(_escaped(" ".join(visible(text).split())))


def _starting_no_block(lines: str) -> str:
    return _BLOCK_START.sub(r"\1\\", lines)


def _escaped(text: str) -> str:
    # `pieces` has what is escaped at its even places, and what is code at its odd ones.
    pieces = [""]
    for word in _WORD.split(text):
        if _LINKED.search(word) and _WORD.fullmatch(word):
            pieces += [f"`{word}`", ""]
        else:
            pieces[-1] += word
    pieces[::2] = [_MARKUP.sub(r"\\\g<0>", piece).replace("<", "&lt;") for piece in pieces[::2]]
    return "".join(pieces)


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"### {inline(text)}"
        case Line(text, label):
            paragraphs = re.split(r"\n\s*\n", visible(text).strip())
            said = "\n\n".join("  \n".join(map(inline, one.split("\n"))) for one in paragraphs)
            return f"**{inline(label)}:** {said}" if label else said
        case Items(lines):
            return "\n".join(_under("- ", _block(line)) for line in lines)
        case Prose(text):
            return _prose(SyntaxTreeNode(prose.parse(text)))
        case Verbatim(text, language):
            return _fenced(visible(text), language)
        case Marked(parts):
            spans = [(_MARKS[mark], inline(words)) for mark, words in parts if words.strip()]
            return " ".join(f"{mark}{words}{mark}" for mark, words in spans)
        case Table(head, rows):
            return _table([[inline(cell) for cell in row] for row in (head, *rows)])
        case Box(title, inside, tag):
            top = (f"**{inline(title)}**" if title else "") + (f" ({inline(tag)})" if tag else "")
            return _quoted(f"{top}\n\n{blocks(inside)}".strip())


def _prose(node: SyntaxTreeNode) -> str:
    if node.type in ("fence", "code_block"):
        return _fenced(node.content, node.info.strip() if node.info.strip().isalnum() else "")
    if node.type == "inline":
        return _starting_no_block(_spans(node).strip())
    if node.type == "table":
        rows = [row for part in node.children for row in part.children]
        return _table([[_prose(cell) for cell in row.children] for row in rows])
    inside = [_prose(child) for child in node.children]
    if node.type == "bullet_list":
        return "\n".join(_under("- ", item) for item in inside)
    if node.type == "ordered_list":
        numbered = enumerate(inside, int(node.attrs.get("start", 1)))
        return "\n".join(_under(f"{number}. ", item) for number, item in numbered)
    text = "\n\n".join(filter(None, inside))
    return _quoted(text) if node.type == "blockquote" else text


def _spans(node: SyntaxTreeNode) -> str:
    # Two pieces of code that touched would read as neither.
    return "".join(map(_span, node.children)).replace("``", "` `")


def _span(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "  \n"
    if node.type in ("strong", "em"):
        mark = "**" if node.type == "strong" else "*"
        return mark + _spans(node) + mark
    # Code with none of these is harmless even to a reader that does not take it for code.
    if node.type == "code_inline" and not re.search(r"[`|<\[\\]", node.content):
        return f"`{node.content}`"
    return _escaped(node.content)


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    lines = text.removesuffix("\n")
    return f"{fence}{language}\n{lines}\n{fence}"


def _table(rows: list[list[str]]) -> str:
    rows = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _under(marker: str, text: str) -> str:
    return marker + text.replace("\n", "\n" + " " * len(marker))


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))
