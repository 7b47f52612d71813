"""A report in Markdown. Nothing that was written by others can act as markup in it."""

import re
from collections.abc import Iterable
from itertools import pairwise
from urllib.parse import quote

import regex
from markdown_it.tree import SyntaxTreeNode

from unswayed.reports import prose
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

# GitHub makes links of addresses and mentions whatever is escaped in them, but not in code.
_WORD = re.compile(r"([A-Za-z0-9_.~:/?#@%&=+-]+)")
_LINKED = re.compile(r"://|www\.|@\w|#\d|\bGH-\d", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*\[|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|#(?=\s*$)")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[#>+=:-]))", re.MULTILINE)
_MARKS = {"same": "", "del": "~~", "ins": "**"}
# Punctuation that is never escaped, and so can be moved.
_EDGE = r"[[\p{P}--\p{ASCII}]:.,!?()\"']"
_EDGES = regex.compile(rf"(?V1s)({_EDGE}*+)(.*?)(?<!{_EDGE})({_EDGE}*+)")


def document(report: Report) -> str:
    head = [f"# {inline(report.title)}", f"**{inline(report.verdict)}**"]
    return "\n\n".join([*head, *map(section, report.sections), "---", inline(report.footer)]) + "\n"


def section(part: Section) -> str:
    return (f"## {inline(part.title)}\n\n" if part.title else "") + blocks(part.blocks)


def blocks(parts: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, parts)))


def inline(text: str) -> str:
    """As text and code, on one line."""
    pieces = prose.words(" ".join(visible(text).split()))
    return _starting_no_block(
        _joined(_code(piece) if is_code else _escaped(piece) for piece, is_code in pieces)
    )


def link(text: str, path: str) -> str:
    """Fit for a table's cell too."""
    label = _cell(inline(text.replace("`", "'"))).replace("]", r"\]")
    return f"[{label}]({quote(path)})"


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
        case Paragraph(text, label):
            paragraphs = re.split(r"\n\s*\n", visible(text).strip())
            said = "\n\n".join("  \n".join(map(inline, one.split("\n"))) for one in paragraphs)
            return f"**{inline(label)}:** {said}" if label else said
        case Items(lines):
            return "\n".join(_under("- ", _block(line)) for line in lines)
        case Prose(text):
            tokens = prose.parse(text)
            return _fenced(visible(text), "") if tokens is None else _prose(SyntaxTreeNode(tokens))
        case Verbatim(text, language):
            return _fenced(visible(text), language)
        case Marked(parts):
            spans = [(_MARKS[mark], inline(words)) for mark, words in parts if words.strip()]
            return " ".join(f"{mark}{words}{mark}" for mark, words in spans)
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
        return _table([[_cell(_prose(cell)) for cell in row.children] for row in rows])
    inside = [_prose(child) for child in node.children]
    if node.type == "bullet_list":
        return "\n".join(_under("- ", item) for item in inside)
    if node.type == "ordered_list":
        numbered = enumerate(inside, int(node.attrs.get("start", 1)))
        return "\n".join(_under(f"{number}. ", item) for number, item in numbered)
    text = "\n\n".join(filter(None, inside))
    return _quoted(text) if node.type == "blockquote" else text


def _spans(node: SyntaxTreeNode) -> str:
    spans = [_span(child) for child in node.children]
    for place, child in enumerate(node.children):
        if child.type in ("strong", "em"):
            before = spans[place - 1][-1:] if place else ""
            after = spans[place + 1][:1] if place + 1 < len(spans) else ""
            spans[place] = _emphasised(child.markup, spans[place], before + after)
    return _joined(spans)


def _span(node: SyntaxTreeNode) -> str:
    if node.type == "hardbreak":
        return "  \n"
    if node.type == "code_inline":
        return _code(node.content)
    return _spans(node) if node.children else _escaped(node.content)


def _emphasised(markup: str, text: str, neighbours: str) -> str:
    """Beside a letter, CommonMark reads no emphasis that ends in punctuation. That goes outside."""
    mark = "*" * len(markup)
    parts = _EDGES.fullmatch(text) if any(map(str.isalnum, neighbours)) else None
    before, inside, after = parts.groups() if parts else ("", text, "")
    return f"{before}{mark}{inside}{mark}{after}"


def _code(text: str) -> str:
    fence, space = _fence(text, 1), " " * ("`" in text)
    return f"{fence}{space}{text}{space}{fence}"


def _joined(spans: Iterable[str]) -> str:
    """Two pieces of code that touched would read as neither."""
    kept = ["", *filter(None, spans)]
    return "".join(" " * (a[-1:] == b[0] == "`") + b for a, b in pairwise(kept))


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _fenced(text: str, language: str) -> str:
    fence, lines = _fence(text, 3), text.removesuffix("\n")
    return f"{fence}{language}\n{lines}\n{fence}"


def _cell(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", text).replace("  \n", "<br>")


def _table(rows: list[list[str]]) -> str:
    rows = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _under(marker: str, text: str) -> str:
    return marker + text.replace("\n", "\n" + " " * len(marker))


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))
