"""Words, and how many of them two texts share."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations

import regex

from unswayed.text.accents import normalised

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}ー]"
_WORD = regex.compile(rf"(?V1)({_UNSPACED}+)|([\w--{_UNSPACED}]+(?:'[\w--{_UNSPACED}]+)*)")
_NEGATION = regex.compile(r"\b(?:not|no|never)\b|n't\b")
_IRREGULAR = {"cannot": "can not", "can't": "can not", "won't": "will not"}


def words(text: str) -> list[str]:
    """Lower-case words. In a script without spaces, each two neighbouring characters are one."""
    plain = normalised(text, "NFKC").casefold().replace("’", "'")
    found: list[str] = []
    for run, word in _WORD.findall(regex.sub(r"\p{Format}", "", plain)):
        found += [word] if word else [run[n : n + 2] for n in range(max(1, len(run) - 1))]
    return found


def stock(listed: str) -> frozenset[str]:
    """A set of words, from a list with spaces between them."""
    return frozenset(listed.split())


def share(a: str, b: str) -> float:
    """The share of the shorter text's words that the other has too, or 0 if it has none."""
    first, second = Counter(words(a)), Counter(words(b))
    shorter = min(first.total(), second.total())
    return (first & second).total() / shorter if shorter else 0.0


def contradictions(texts: Sequence[str]) -> set[tuple[int, int]]:
    """The pairs, in both orders, that differ only by "not". Their vectors are nearly the same."""
    alike = defaultdict(list)
    for index, text in enumerate(texts):
        spelled = " ".join(_IRREGULAR.get(word, word) for word in words(text))
        rest, negations = _NEGATION.subn("", spelled)
        claim = tuple(word for word in rest.split() if word not in ("do", "does", "a", "an"))
        alike[claim].append((index, negations))
    pairs = (pair for claims in alike.values() for pair in permutations(claims, 2))
    return {(a, b) for (a, in_a), (b, in_b) in pairs if in_a != in_b}
