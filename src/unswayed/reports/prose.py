"""Others' Markdown, as pages, reports and the terminal read it: bounded, with no HTML or images."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from unswayed.reports.signs import keep_signs
from unswayed.text.showing import visible

# A short text can ask for a vast table, or use one long link over and over.
MOST_STEPS = 100_000
STEPS_PER_CHARACTER = 4
MOST_LINK_CHARACTERS = 500_000
DEEPEST = 40

_CODE = re.compile(r"(?<!`)(``?)(?!`)(.+?)(?<!`)\1(?!`)")


class _PastTheBound(Exception):
    pass


def parse(text: str, *, on_page: bool = False) -> list[Token] | None:
    """The text's tokens, or None if it is past a bound and must be shown plain.

    A report travels, so only a page keeps links and headings.
    """
    text = visible(text)
    steps = min(MOST_STEPS, 1000 + STEPS_PER_CHARACTER * len(text))
    try:
        tokens = _parser(on_page).parse(text, {"steps_left": steps})
    except _PastTheBound:
        return None
    spans = [span for token in tokens for span in token.children or ()]
    linked = sum(len(str(value)) for span in spans for value in span.attrs.values())
    if linked > MOST_LINK_CHARACTERS or any(one.level >= DEEPEST - 1 for one in tokens + spans):
        return None
    tokens = list(_with_whole_tables(tokens, text.split("\n")))
    (_fit_for_page if on_page else _fit_for_report)(tokens, spans)
    return tokens


def html(text: str, *, on_page: bool = False) -> Markup:
    if (tokens := parse(text, on_page=on_page)) is None:
        return Markup('<div class="as-written">{}</div>').format(visible(text))
    parser = _parser(on_page)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def words(text: str) -> Iterator[tuple[str, bool]]:
    """Splits a text that is not Markdown, such as a concern, into pieces. True marks code."""
    pieces = _CODE.split(visible(text))
    yield pieces[0], False
    for code, after in zip(pieces[2::3], pieces[3::3], strict=True):
        yield from ((code, True), (after, False))


def words_html(text: str) -> Markup:
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(piece) if is_code else piece for piece, is_code in words(text))


@cache
def _parser(on_page: bool) -> MarkdownIt:
    # This preset passes no HTML. An image would tell another host who reads the text.
    parser = MarkdownIt("js-default", {"maxNesting": DEEPEST}).disable("image").use(keep_signs)
    if not on_page:
        parser.disable(["link", "autolink", "reference", "strikethrough", "lheading", "entity"])
    every_line = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("table", "bound", _count_step, {"alt": every_line})
    parser.inline.ruler.before("text", "bound", _count_step)
    return parser


def _count_step(state: StateBlock | StateInline, *_: object) -> bool:
    state.env["steps_left"] -= 1
    if state.env["steps_left"] < len(state.tokens):
        raise _PastTheBound
    return False


def _with_whole_tables(tokens: list[Token], lines: list[str]) -> Iterator[Token]:
    """Sets a table as code if a row has more cells than its head, since those would be dropped."""
    rest = iter(tokens)
    for token in rest:
        rows = lines[slice(*token.map)] if token.type == "table_open" and token.map else []
        widths = [len(escapedSplit(row.strip("> \t").strip("|"))) for row in rows]
        if rows and max(widths) > widths[1]:
            next(one for one in rest if one.type == "table_close")
            yield Token("code_block", "code", 0, content="\n".join(rows), block=True)
        else:
            yield token


def _fit_for_page(tokens: list[Token], spans: list[Token]) -> None:
    for token in tokens + spans:
        # A table's alignment would be an inline style, which the pages' policy forbids.
        token.attrs.pop("style", None)
        if token.type.startswith("heading_"):
            # The page's own headings are the first two levels.
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"
        elif token.type == "link_open":
            token.attrs["rel"] = "nofollow noreferrer"


def _fit_for_report(tokens: list[Token], spans: list[Token]) -> None:
    """Keeps line breaks, and makes a heading bold, so that it cannot pass for the report's own."""
    for span in spans:
        if span.type == "softbreak":
            span.type = "hardbreak"
    for token, inside in zip(tokens, [*tokens[1:], None], strict=False):
        if token.type == "heading_open" and inside and inside.children:
            plain = [child for child in inside.children if child.tag != "strong"]
            inside.children = [_strong("open"), *plain, _strong("close")]
        if token.type.startswith("heading_"):
            token.type, token.tag = token.type.replace("heading", "paragraph"), "p"


def _strong(end: str) -> Token:
    return Token(f"strong_{end}", "strong", 1 if end == "open" else -1, markup="**")
