"""Opinions that say the same in other words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from unswayed.text.embeddings import Embed

THRESHOLD = 0.75


@dataclass(frozen=True)
class Rewording:
    first: int
    second: int
    similarity: float


def rewordings(texts: Sequence[str], source: str, embed: Embed) -> list[Rewording] | None:
    vectors = embed(texts)
    if vectors is None:
        return None
    pairs = combinations(range(len(texts)), 2)
    scored = (Rewording(a, b, float(vectors[a] @ vectors[b])) for a, b in pairs)
    return [pair for pair in scored if pair.similarity > THRESHOLD]
