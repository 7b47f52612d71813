"""The Markdown that a report honours in others' text: no HTML, links or images."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Deep enough for anything that is meant. The parser drops what lies deeper.
_DEEPEST = 100

PARSER = MarkdownIt("js-default", {"breaks": True, "maxNesting": _DEEPEST}).disable(
    ["image", "link", "autolink", "reference", "strikethrough", "lheading", "entity"]
)


def visible(text: str) -> str:
    """With its control codes spelt out, since a report is also printed to terminals."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def parse(text: str) -> list[Token]:
    """A heading becomes a bold paragraph, so that it cannot pass for one of the report's."""
    text = visible(text)
    tokens = PARSER.parse(text)
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        return [Token("code_block", "code", 0, content=text)]
    for token, inside in zip(tokens, [*tokens[1:], None], strict=False):
        if token.type == "heading_open" and inside and inside.children:
            words = [child for child in inside.children if child.tag != "strong"]
            inside.children = [_strong("open"), *words, _strong("close")]
        if token.type.startswith("heading_"):
            token.type, token.tag = token.type.replace("heading", "paragraph"), "p"
    return tokens


def _strong(end: str) -> Token:
    return Token(f"strong_{end}", "strong", 1 if end == "open" else -1, markup="**")
