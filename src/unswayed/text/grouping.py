"""Suggested groups of concerns that make the same point."""

from collections.abc import Sequence

from unswayed.text.embeddings import Embed
from unswayed.text.overlap import words


def group(texts: Sequence[str], source: str, embed: Embed) -> list[list[int]]:
    repeats: dict[tuple[str, ...], list[int]] = {}
    for index, text in enumerate(texts):
        repeats.setdefault(tuple(words(text)), []).append(index)
    return list(repeats.values())
