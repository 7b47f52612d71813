"""What kind a text is. It is decided once, when the text is read, and stored with it."""

import re
from pathlib import PurePath
from typing import Any, Literal

TextKind = Literal["markdown", "diff", "plain"]

_MARKDOWN = (".md", ".markdown", ".mdx", ".mdown", ".mkd", ".qmd", ".rmd")
_DIFF = re.compile(r"^(?:diff --(?:git|cc) |@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@)", re.MULTILINE)
_OPENS_AS_DIFF = re.compile(r"\s*(?:diff |--- .*\n\+\+\+ |From [0-9a-f]{40}|commit [0-9a-f]{40})")
_PATCH_MAIL = re.compile(r"(?:From .*\n)?(?:(?:[\w-]+:|[ \t]).*\n)*?Subject: \[[^\]\n]*PATCH")
_LONGEST_PREFACE = 50_000


def kind_of(text: str, file_name: str | None = None) -> TextKind:
    """A diff is known by its content. Other text is Markdown if it is named so, or not at all."""
    from unswayed.text.markdown import BLOCKS

    is_named_markdown = PurePath(file_name or "").suffix.lower() in _MARKDOWN
    if _PATCH_MAIL.match(text, 0, _LONGEST_PREFACE):
        return "diff"
    if found := _DIFF.search(text, 0, _LONGEST_PREFACE):
        if _OPENS_AS_DIFF.match(text):
            return "diff"
        if not is_named_markdown and BLOCKS.parse(text[: found.end()])[-1].type != "fence":
            return "diff"
    return "markdown" if is_named_markdown or not file_name else "plain"


def with_kind(row: dict[str, Any], text: str) -> dict[str, Any]:
    """Fill in the kind of a text that came without one, as all from release 0.1 do."""
    return row if row.get("text_kind") else row | {"text_kind": kind_of(row[text])}


def readable(text: str, kind: TextKind) -> str:
    """As its reader sees it. A file is so already; a text that came in a request may not be."""
    from unswayed.text import diffs, markdown

    if kind == "diff":
        return diffs.readable(text)
    return markdown.without_pictures(text) if kind == "markdown" else text


def for_models(text: str, kind: TextKind) -> str:
    from unswayed.text import diffs

    return diffs.numbered(readable(text, kind)) if kind == "diff" else readable(text, kind)
