"""The places that a concern can point to. A small model misquotes, so it chooses among these."""

import re
from collections.abc import Sequence

from unswayed.text import sentences
from unswayed.text.diffs import Row

MOST = 400
WORDS = 16
CHARACTERS = 120

_HEADING = re.compile(r"^(?:#{1,6} .*|[A-Z][\w-]*: .*|.+\n[=#*~^-]{3,})$", re.MULTILINE)
_LINK_TARGET = re.compile(r"\s*[<(]https?://[^\s>)]+[>)]")


def of_document(text: str) -> list[str]:
    """The opening words of each sentence."""
    return spread(
        [
            _opening(sentence)
            for sentence in sentences.split(_LINK_TARGET.sub("", _HEADING.sub("", text)))
            if len(sentence) > 20 and not sentence.endswith(":")
        ]
    )


def of_diff(rows: Sequence[Row]) -> list[str]:
    """The start of each line that comes or goes."""
    changed = (row.text[1:].strip() for row in rows if row.is_change)
    return spread([line[:CHARACTERS] for line in changed if line])


def spread(choices: Sequence[str]) -> list[str]:
    distinct = list(dict.fromkeys(choices))
    return distinct[:: len(distinct) // MOST + 1]


def _opening(sentence: str) -> str:
    words = sentence.split()
    whole, start = " ".join(words), " ".join(words[:WORDS])[:CHARACTERS]
    return whole if start == whole else f"{start}…"
