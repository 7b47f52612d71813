"""The places that a concern can point to. A small model misquotes, so it chooses among these."""

import re

from unswayed.text import diffs, sentences
from unswayed.text.kinds import TextKind, readable

MOST = 400
WORDS = 16
CHARACTERS = 120

_HEADING = re.compile(r"^(?:#{1,6} .*|[A-Z][\w-]*: .*|.+\n[=#*~^-]{3,})$", re.MULTILINE)
_LINK_TARGET = re.compile(r"\s*[<(]https?://[^\s>)]+[>)]")


def passages(text: str, kind: TextKind) -> list[str]:
    """A diff's added lines as path:line, or else the opening words of each sentence."""
    text = readable(text, kind)
    found = (diffs.added_lines(text) if kind == "diff" else []) or [
        _opening(sentence)
        for sentence in sentences.split(_LINK_TARGET.sub("", _HEADING.sub("", text)))
        if len(sentence) > 20 and not sentence.endswith(":")
    ]
    distinct = list(dict.fromkeys(found))
    return distinct[:: len(distinct) // MOST + 1]


def _opening(sentence: str) -> str:
    words = sentence.split()
    whole, start = " ".join(words), " ".join(words[:WORDS])[:CHARACTERS]
    return whole if start == whole else f"{start}…"
