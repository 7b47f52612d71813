"""The Markdown that a report honours in others' text: no HTML, links or images."""

from markdown_it import MarkdownIt
from markdown_it.token import Token

from unswayed.text.showing import visible

# Deep enough for anything that is meant. The parser drops what lies deeper.
_DEEPEST = 100

PARSER = MarkdownIt("js-default", {"breaks": True, "maxNesting": _DEEPEST}).disable(
    ["image", "link", "autolink", "reference", "strikethrough", "lheading", "entity"]
)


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
