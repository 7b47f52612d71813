"""Suggested groups of concerns that make the same point."""

from collections.abc import Collection, Sequence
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


def group(
    texts: Sequence[str], source: str, embed: "Embed", *, apart: Collection[tuple[int, int]] = ()
) -> list[list[int]]:
    """Every index once, in order. The pairs of indexes in `apart` never share a group.

    Only repeats are joined where the model cannot judge.
    """
    import numpy as np

    if len(texts) < 2:
        return [[0]] if texts else []
    alike = np.zeros((len(texts), len(texts)), np.float32)
    judged = [n for n, text in enumerate(texts) if is_english(text) and has_substance(text)]
    meant = _similarities([texts[n] for n in judged], source, embed)
    if meant is not None:
        alike[np.ix_(judged, judged)] = meant
    wordings = np.array([" ".join(words(text)) or text for text in texts], object)
    alike[wordings[:, None] == wordings] = 1
    for a, b in (*apart, *contradictions(texts)):
        alike[a, b] = alike[b, a] = -(len(texts) ** 2)  # No number of close pairs outweighs it.
    return sorted(_clusters(alike))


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
    return blend @ blend.T


def _clusters(alike: "Vectors") -> list[list[int]]:
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    distances = squareform((1 - alike).clip(min=0), checks=False)
    labels = fcluster(linkage(distances, "average"), 1 - _ALIKE, "distance")
    return [(labels == label).nonzero()[0].tolist() for label in set(labels)]
