"""What texts about one proposal have in common merely because they are about it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from unswayed.text.overlap import stock, words

if TYPE_CHECKING:
    from unswayed.text.embeddings import Vectors

_KEY_TERMS = 12
_QUOTE_WORDS = 6
_LONGEST_WORD = 40
_FUNCTION_WORDS = stock("""
    a an the of to in on at for from with by and or but as is are be been was were it its this that
    these those i we our they their there not no should would will can could may must have has had
    do does if than then so which who what when more also such any all some because shouldn't
""")


class Subject:
    """A proposal's most frequent terms, and the phrases that could be quoted from it."""

    def __init__(self, source: str) -> None:
        found = words(source)
        counts = Counter(stem(word) for word in content(found) if word.isalpha())
        self._key_terms = {term for term, _ in counts.most_common(_KEY_TERMS)}
        self._phrases = set(_phrases(found))

    def unquoted(self, text: str) -> str:
        """The text without the runs of words that it quotes."""
        found = words(text)
        starts = [n for n, phrase in enumerate(_phrases(found)) if phrase in self._phrases]
        quoted = {start + step for start in starts for step in range(_QUOTE_WORDS)}
        return " ".join(word for n, word in enumerate(found) if n not in quoted) if quoted else text

    def own_words(self, text: str) -> list[str]:
        """The words that carry the text's own point."""
        return [word for word in content(words(text)) if stem(word) not in self._key_terms]


def content(found: Iterable[str]) -> list[str]:
    return [word for word in found if word not in _FUNCTION_WORDS]


@lru_cache(2**14)
def stem(word: str) -> str:
    import snowballstemmer

    # A stemmer keeps state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word[:_LONGEST_WORD]))


def terms(text: str) -> set[str]:
    return {stem(word) for word in content(words(text))}


def unit(vectors: "Vectors") -> "Vectors":
    lengths = (vectors * vectors).sum(axis=-1, keepdims=True) ** 0.5
    scaled: Vectors = vectors / lengths.clip(min=1e-6)
    return scaled


def without(vectors: "Vectors", directions: "Vectors", strength: float = 1.0) -> "Vectors":
    """Unit vectors with a direction projected out: one for all of them, or one for each."""
    along = (vectors * directions).sum(axis=-1, keepdims=True)
    return unit(vectors - strength * along * directions)


def _phrases(found: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(*(found[step:] for step in range(_QUOTE_WORDS)), strict=False))
