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

# Fewer words than this turn up in a longer text by chance.
_TELLING = 10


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
    """The share of the shorter text's words that the other has close together, or 0 if it has none.

    A few words are no copy of a long text, so the shorter counts as at least ten words, or as half
    of the longer if that is less.
    """
    shorter, longer = sorted((words(a), words(b)), key=len)
    if not shorter:
        return 0.0
    return _most_shared(shorter, longer) / max(len(shorter), min(_TELLING, len(longer) / 2))


def _most_shared(shorter: list[str], longer: list[str]) -> int:
    """The most words of `shorter` in any stretch of `longer` that is three times its length."""
    width = 3 * len(shorter)
    wanted, seen = Counter(shorter), Counter(longer[:width])
    most = shared = (wanted & seen).total()
    for leaving, entering in zip(longer, longer[width:], strict=False):
        shared -= seen[leaving] <= wanted[leaving]
        seen[leaving] -= 1
        seen[entering] += 1
        shared += seen[entering] <= wanted[entering]
        most = max(most, shared)
    return most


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
