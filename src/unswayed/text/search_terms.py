"""Words as the full-text index keeps them.

A term is a digest. So both databases read it alike, no word is ever query syntax, and an index
that is slow to drop a deleted row holds none of its words.
"""

import hashlib
from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from unswayed.text.accents import normalised
from unswayed.text.overlap import words
from unswayed.text.subject import content, stem

_LATIN_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_JOINERS = str.maketrans("_'’", "   ")
_ASKING = {"why", "how", "where"}
_SHORTEST_START, _LONGEST_TITLE = 3, 300


def of_texts(texts: Iterable[str]) -> set[str]:
    found = {word for text in texts for word in _words(text)}
    # A script without spaces is read in pairs, and a search may be for one character.
    found.update(*(word for word in list(found) if len(word) == 2 and not word.isascii()))
    return set(map(_term, found))


def of_title(title: str) -> set[str]:
    """A title is also found by the start of a word."""
    return of_texts([title]) | set(map(_term, _starts(_words(title[:_LONGEST_TITLE]))))


def of_search(search: str) -> list[str]:
    """In order, and without words such as "the" unless it has no others."""
    found = _words(search)
    telling = [word for word in content(found) if word not in _ASKING]
    return list(map(_term, telling or found))


def tag(name: str, value: str) -> str:
    """A term that no text has, by which a search can be narrowed."""
    return _digest(f"{name}:{value}")


def _words(text: str) -> list[str]:
    return words(_LATIN_ACCENT.sub("", normalised(text, "NFKD")).translate(_JOINERS))


def _starts(found: Iterable[str]) -> Iterator[str]:
    return (word[:end] for word in found for end in range(_SHORTEST_START, len(word)))


@lru_cache(2**15)
def _term(word: str) -> str:
    return _digest(stem(word) if word.isascii() and word.isalpha() else word)


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()
