"""Every opinion has two distinct concerns."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar


class Placed(Protocol):
    text: str
    path: str | None
    line: int | None
    option: str | None


C = TypeVar("C", bound=Placed)


def essence(text: str) -> str:
    """The text without case, spacing and punctuation, for finding repeats."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(letter for letter in folded if unicodedata.category(letter)[0] in "LMNS")


def at_least_two(concerns: Sequence[C]) -> list[C]:
    """Without the blank ones and the repeats. The same words at another place are no repeat."""
    filled = [concern for concern in concerns if essence(concern.text)]
    if (count := len({(essence(one.text), *_place(one)) for one in filled})) < 2:
        aside = "" if count == len(concerns) else " A blank or a repeat does not count."
        rule = "Give at least two distinct concerns, also when you approve"
        raise ValueError(f"{rule}; got {count}.{aside}")
    first: dict[tuple[object, ...], C] = {}
    for concern in filled:
        first.setdefault((plain(concern.text), *_place(concern)), concern)
    return list(first.values())


def without_repeats(texts: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for text in texts:
        first.setdefault(plain(text), text)
    return list(first.values())


def plain(text: str) -> str:
    """Only case, spacing and a last full stop may differ: "1.5 s" is no repeat of "15 s"."""
    return " ".join(text.casefold().split()).rstrip(".。")


def _place(concern: Placed) -> tuple[object, ...]:
    return concern.path, concern.line, concern.option
