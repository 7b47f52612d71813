"""Suggested groups of concerns that make the same point."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from unswayed.text.language import is_english
from unswayed.text.overlap import contradictions, words
from unswayed.text.subject import Subject, unit, without
from unswayed.text.substance import has_substance

if TYPE_CHECKING:
    from unswayed.text.embeddings import Embed, Vectors

_JOIN = 0.29
_START = 0.40
_WORDING_WEIGHT = 0.5
_CHARACTERS_READ = 200_000


def group(texts: Sequence[str], source: str, embed: "Embed") -> list[list[int]]:
    """Every index once, in order. Only repeats are joined where the model cannot judge."""
    by_words: dict[tuple[str, ...], list[int]] = {}
    for index, text in enumerate(texts):
        by_words.setdefault(tuple(words(text)) or (text,), []).append(index)

    groups: list[list[int]] = []
    judged: list[list[int]] = []
    for repeats in by_words.values():
        text = texts[repeats[0]]
        (judged if is_english(text) and has_substance(text) else groups).append(repeats)

    alike = _similarities([texts[repeats[0]] for repeats in judged], source, embed)
    if alike is None:
        return list(by_words.values())
    groups += [sorted(index for n in found for index in judged[n]) for found in _clusters(alike)]
    return sorted(groups)


def _similarities(texts: list[str], source: str, embed: "Embed") -> "Vectors | None":
    if len(texts) < 2:
        return None
    subject = Subject(source)
    said = [subject.unquoted(text)[: _CHARACTERS_READ // len(texts)] or text for text in texts]
    points = [" ".join(subject.own_words(text)) or text for text in said]
    vectors = embed([*said, *points, source])
    if vectors is None:
        return None
    blend = unit(_WORDING_WEIGHT * vectors[: len(texts)] + vectors[len(texts) : -1])
    if source.strip():
        blend = without(blend, vectors[-1])
    alike = blend @ blend.T
    for pair in contradictions(texts):
        alike[pair] = float("-inf")
    return alike


def _clusters(alike: "Vectors") -> list[list[int]]:
    """Average linkage. It takes a closer pair to start a group than to join one."""
    import numpy as np

    between = alike.copy()
    np.fill_diagonal(between, -np.inf)
    members = {n: [n] for n in range(len(alike))}
    while True:
        lone = np.array([len(members.get(n, ())) == 1 for n in range(len(alike))])
        allowed = between >= np.where(np.outer(lone, lone), np.float32(_START), np.float32(_JOIN))
        if not allowed.any():
            return list(members.values())
        first, second = divmod(int(np.where(allowed, between, -np.inf).argmax()), len(alike))
        a, b = len(members[first]), len(members[second])
        between[first] = between[:, first] = (a * between[first] + b * between[second]) / (a + b)
        between[second] = between[:, second] = -np.inf
        members[first] += members.pop(second)
