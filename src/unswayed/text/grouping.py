"""Groups of concerns that make the same point. docs/evidence.md gives the measurements."""

import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from unswayed.text.language import is_english
from unswayed.text.overlap import contradictions, words
from unswayed.text.subject import Subject, terms, unit, without
from unswayed.text.substance import has_substance

if TYPE_CHECKING:
    from unswayed.text.embeddings import Embed, Vectors

Pairs = Collection[tuple[int, int]]

_ALIKE = 0.36
_WORDING_WEIGHT = 0.5
# The model's time goes by length, so many texts are compared by their openings and their terms.
_EMBEDDED_IN_ALL, _EMBEDDED_AT_LEAST = 20_000, 200
_CHARACTERS_READ = 200_000
_SAME_PLACE_BONUS = 0.1
_SAME_WORDS = 0.8
# Mean terms in a text, where naming code counts for several.
_BRIEF, _DETAILED, _CODE_TERMS = 12, 18, 8
_OVERLAP_WEIGHT, _EXPECTED_OVERLAP = 2, 0.39
_NAMES_CODE = re.compile(r"`|\w_\w|[a-z][A-Z]|\w\(|[A-Za-z]{2}\.[A-Za-z]{2}")


def group(
    texts: Sequence[str], source: str, embed: "Embed", *, apart: Pairs = (), near: Pairs = ()
) -> list[list[int]]:
    """Every index once, in order.

    Pairs in `apart` never share a group. Those in `near` cite one place, and join more readily.
    Where the model cannot judge, only texts in nearly the same words are joined.
    """
    import numpy as np

    if len(texts) < 2:
        return [[0]] if texts else []
    subject = Subject(source)
    said = [subject.unquoted(text) or text for text in texts]
    alike = np.zeros((len(texts), len(texts)), np.float32)
    judged = [n for n, text in enumerate(texts) if is_english(text) and has_substance(text)]
    if len(judged) > 1:
        read = [said[n][: _CHARACTERS_READ // len(judged)] for n in judged]
        alike[np.ix_(judged, judged)] = _similarities(read, subject, source, embed)
    for a, b in {*near, *((b, a) for a, b in near)}:
        alike[a, b] += _SAME_PLACE_BONUS
    shared = _overlap([set(words(text)) or {text} for text in said])
    # Above any similarity, so that a text joins its repeat before anything else.
    alike = np.where(shared >= _SAME_WORDS, 1 + shared, alike.clip(max=1.5))
    for a, b in (*apart, *contradictions(texts)):
        alike[a, b] = alike[b, a] = -(len(texts) ** 2)  # No number of close pairs outweighs it.
    return sorted(_clusters(alike))


def _similarities(texts: list[str], subject: Subject, source: str, embed: "Embed") -> "Vectors":
    """How alike each two texts are in meaning, or 0 without the model.

    Detailed texts on one subject all have close vectors, but only those on one point use the same
    terms. Brief ones often make one point with no term in common.
    """
    import numpy as np

    openings = [text[: max(_EMBEDDED_AT_LEAST, _EMBEDDED_IN_ALL // len(texts))] for text in texts]
    points = [" ".join(subject.own_words(text)) or text for text in openings]
    vectors = embed([*openings, *points, source])
    if vectors is None:
        return np.zeros((len(texts), len(texts)), np.float32)
    blend = unit(_WORDING_WEIGHT * vectors[: len(texts)] + vectors[len(texts) : -1])
    if source.strip():
        blend = without(blend, vectors[-1])
    overlap = _overlap([terms(text) for text in texts])
    by_terms = _detail(texts) * _OVERLAP_WEIGHT * (overlap - _EXPECTED_OVERLAP)
    alike: Vectors = blend @ blend.T + by_terms
    return alike


def _detail(texts: list[str]) -> float:
    """From 0 for brief arguments to 1 for long ones, and for findings about code."""
    sizes = [len(terms(text)) + _CODE_TERMS * bool(_NAMES_CODE.search(text)) for text in texts]
    return min(1, max(0, (sum(sizes) / len(sizes) - _BRIEF) / (_DETAILED - _BRIEF)))


def _overlap(sets: list[set[str]]) -> "Vectors":
    """For each two sets, their common members as a share of their geometric mean size."""
    import numpy as np

    common = np.array([[len(a & b) for b in sets] for a in sets], np.float32)
    sizes = common.diagonal().clip(min=1)
    shares: Vectors = common / np.sqrt(np.outer(sizes, sizes))
    return shares


def _clusters(alike: "Vectors") -> list[list[int]]:
    """Average linkage. SciPy has it too, but takes longer to import than a usual round takes."""
    import numpy as np

    alike = alike.astype(float)
    np.fill_diagonal(alike, -np.inf)
    groups = {n: [n] for n in range(len(alike))}
    while alike.max() >= _ALIKE:
        kept, joined = divmod(int(alike.argmax()), len(alike))
        sizes = [len(groups[kept]), len(groups[joined])]
        alike[kept] = alike[:, kept] = np.average(alike[[kept, joined]], axis=0, weights=sizes)
        alike[joined] = alike[:, joined] = -np.inf
        groups[kept] += groups.pop(joined)
    return [sorted(members) for members in groups.values()]
