"""Suggested groups of concerns that make the same point."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from unswayed.text.language import is_english
from unswayed.text.overlap import contradictions, words
from unswayed.text.subject import Subject, unit, without
from unswayed.text.substance import has_substance

if TYPE_CHECKING:
    from unswayed.text.embeddings import Embed, Vectors

_ALIKE = 0.36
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
        alike[pair] = -(len(texts) ** 2)  # No number of close pairs outweighs it.
    return alike


def _clusters(alike: "Vectors") -> list[list[int]]:
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    distances = squareform((1 - alike).clip(min=0), checks=False)
    labels = fcluster(linkage(distances, "average"), 1 - _ALIKE, "distance")
    return [(labels == label).nonzero()[0].tolist() for label in set(labels)]
