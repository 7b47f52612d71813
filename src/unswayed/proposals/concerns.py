"""Every opinion has two concerns, and the matrix shows who raised which."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from unswayed.proposals.resources import Concern, Opinion

_LEADING_QUOTE = re.compile(r"""\A\s*(?:“[^”]+”|"[^"]+"|'[^']+')[\s:—–-]+(?=\w.{15})""")


def essence(text: str) -> str:
    """The text without case, spacing and punctuation, for finding repeats."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(letter for letter in folded if unicodedata.category(letter)[0] in "LMNS")


def at_least_two(concerns: list[str]) -> list[str]:
    """Without the blank ones and the repeats."""
    filled = [concern for concern in concerns if essence(concern)]
    if (count := len(set(map(essence, filled)))) < 2:
        aside = "" if count == len(concerns) else " A blank or a repeat does not count."
        rule = "Give at least two distinct concerns, also when you approve"
        raise ValueError(f"{rule}; got {count}.{aside}")
    return without_repeats(filled)


def without_repeats(texts: Iterable[str]) -> list[str]:
    """Only case, spacing and a last full stop may differ: "1.5 s" is no repeat of "15 s"."""
    first: dict[str, str] = {}
    for text in texts:
        first.setdefault(" ".join(text.casefold().split()).rstrip(".。"), text)
    return list(first.values())


def raised(opinions: Sequence[Opinion]) -> list[tuple[Opinion, str]]:
    return [(opinion, text) for opinion in opinions for text in opinion.concerns]


def without_passage(text: str) -> str:
    """Drops a leading quotation, since two concerns on one passage need not make one point."""
    return _LEADING_QUOTE.sub("", text) or text


def matrix(opinions: Sequence[Opinion], groups: Sequence[Sequence[int]]) -> list[Concern]:
    """`groups` index into `raised`. The most widely shared point comes first."""
    concerns = raised(opinions)
    rows = [
        Concern(
            point=min((concerns[index][1] for index in group), key=len),
            texts=[concerns[index][1] for index in group],
            raised_by=list(dict.fromkeys(concerns[index][0].agent_id for index in group)),
        )
        for group in groups
    ]
    return sorted(rows, key=lambda row: -len(row.raised_by))
