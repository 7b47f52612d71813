"""Markdown without the pictures that were embedded in it."""

import re

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference

BLOCKS = MarkdownIt().disable("inline")

_DATA = r"data:image/[^\s()>\"']++"
_PICTURE = re.compile(
    rf"!\[(?P<alt>[^\[\]]*+)\](?:\(\s*+<?{_DATA}[^()]*+\)|\[(?P<label>[^\[\]]*+)\]|(?!\())"
    rf"|<img\s(?=[^<>]*?data:image/)[^<>]*+>"
)


def without_pictures(text: str) -> str:
    """`[picture]` for each picture that is a `data:` link. Code stays as it is."""
    if "data:image/" not in text:
        return text
    lines, found = text.split("\n"), {"references": {}}  # type: ignore[var-annotated]
    tokens = BLOCKS.parse(re.sub(_DATA, "data:image/png;", text), found)
    embedded = {k: v for k, v in found["references"].items() if v["href"].startswith("data:")}

    def marked(image: re.Match[str]) -> str:
        label = normalizeReference(image["label"] or image["alt"] or "")
        if "data:image/" not in image[0] and label not in embedded:
            return image[0]
        return f"[picture: {image['alt']}]" if image["alt"] else "[picture]"

    prose = {n for t in tokens if t.type in ("inline", "html_block") for n in range(*t.map or [0])}
    dropped = {n for definition in embedded.values() for n in range(*definition["map"])}
    kept = ((n, line) for n, line in enumerate(lines) if n not in dropped)
    return "\n".join(_PICTURE.sub(marked, line) if n in prose else line for n, line in kept)


def extract(data: bytes) -> tuple[str, None]:
    """The same for the child process, since a file with pictures may be of any length."""
    return without_pictures(data.decode()), None
