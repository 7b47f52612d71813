"""Opinions that say the same in other words, beyond what both took from the proposal."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

from unswayed.text import sentences
from unswayed.text.language import is_english
from unswayed.text.overlap import contradictions
from unswayed.text.subject import Subject, stem, terms, unit, without
from unswayed.text.substance import has_substance

if TYPE_CHECKING:
    from unswayed.text.embeddings import Embed, Vectors

# One sentence can match by chance; several in a row seldom do, so they need less.
_ONE_SENTENCE = 0.61
_MANY_SENTENCES = 0.56
_RESTATES = 0.88
_PROJECTION = 0.7
_WORTH_A_SECOND_LOOK = 0.35

_SENTENCES_IN_ALL = 400
_SENTENCES_EACH = 40
_SENTENCE_CHARACTERS = 400
_OPENING_SENTENCES = 16


@dataclass(frozen=True)
class Rewording:
    first: int
    second: int
    similarity: float


@dataclass(frozen=True)
class _Argument:
    """An opinion's own sentences: a vector and the telling words of each."""

    vectors: "Vectors"
    words: list[list[str]]


def rewordings(texts: Sequence[str], source: str, embed: "Embed") -> list[Rewording] | None:
    """The pairs, closest first. None if there is no model, or no find and a text it cannot read."""
    if len(texts) < 2:
        return []
    readable = {n: text for n, text in enumerate(texts) if is_english(text)}
    arguments = _arguments(readable, source, embed) if len(readable) > 1 else {}
    if arguments is None:
        return None
    opposed = contradictions(texts)
    pairs = [pair for pair in combinations(arguments, 2) if pair not in opposed]
    by_sentence = {(a, b): _sentence_match(arguments[a], arguments[b]) for a, b in pairs}
    close = [pair for pair in pairs if by_sentence[pair] > _WORTH_A_SECOND_LOOK]
    lexicons = _lexicons({n: arguments[n] for pair in close for n in pair}, embed)
    if lexicons is None:
        return None

    found = []
    for a, b in close:
        alike = lexicons[a] @ lexicons[b].T
        by_word = float(alike.max(axis=0).mean() + alike.max(axis=1).mean()) / 2
        similarity = min(1.0, (by_sentence[a, b] + by_word) / 2)
        count = min(len(arguments[a].words), len(arguments[b].words))
        if similarity > _MANY_SENTENCES + (_ONE_SENTENCE - _MANY_SENTENCES) / count:
            found.append(Rewording(a, b, round(similarity, 3)))
    if not found and any(n not in readable and has_substance(t) for n, t in enumerate(texts)):
        return None
    return sorted(found, key=lambda pair: -pair.similarity)


def _arguments(texts: dict[int, str], source: str, embed: "Embed") -> dict[int, _Argument] | None:
    subject = Subject(source)
    each = min(_SENTENCES_EACH, _SENTENCES_IN_ALL // len(texts))
    said = [(n, line) for n, text in texts.items() for line in _own_sentences(text, subject)[:each]]
    passages = _passages(source, [line for _, line in said])
    vectors = embed([*(line for _, line in said), *passages])
    if vectors is None:
        return None
    own, theirs = vectors[: len(said)], vectors[len(said) :]

    kept: dict[int, dict[int, list[str]]] = defaultdict(dict)
    own = own.copy()
    for row, (n, line) in enumerate(said):
        telling = subject.own_words(line)
        if passages:
            nearest = int((theirs @ own[row]).argmax())
            if theirs[nearest] @ own[row] > _RESTATES:
                continue
            own[row] = without(own[row], theirs[nearest], _PROJECTION)
            taken = terms(passages[nearest])
            telling = [word for word in telling if stem(word) not in taken]
        if telling:
            kept[n][row] = telling
    return {n: _Argument(own[list(rows)], list(rows.values())) for n, rows in kept.items()}


def _own_sentences(text: str, subject: Subject) -> list[str]:
    unquoted = (subject.unquoted(line)[:_SENTENCE_CHARACTERS] for line in sentences.split(text))
    return [line for line in unquoted if has_substance(line) and is_english(line)]


def _passages(source: str, lines: list[str]) -> list[str]:
    """The source's opening, and for each line the sentence that shares its rarest words."""
    passages = [passage[:_SENTENCE_CHARACTERS] for passage in sentences.split(source)]
    places = defaultdict(list)
    for n, passage in enumerate(passages):
        for term in terms(passage):
            places[term].append(n)
    chosen = set(range(min(_OPENING_SENTENCES, len(passages))))
    for line in lines:
        scores: Counter[int] = Counter()
        for term in sorted(terms(line)):
            for n in places[term][:50]:
                scores[n] += 1 + 10 // len(places[term])
        chosen.update(n for n, _ in scores.most_common(1))
    return [passages[n] for n in sorted(chosen)]


def _sentence_match(a: _Argument, b: _Argument) -> float:
    return (_covered(a, b) + _covered(b, a)) / 2


def _covered(argument: _Argument, other: _Argument) -> float:
    """How well its sentences match one of the other's, or two in a row, weighted by length."""
    import numpy as np

    targets = np.vstack([other.vectors, unit(other.vectors[1:] + other.vectors[:-1])])
    best = (argument.vectors @ targets.T).max(axis=1)
    return float(np.average(best, weights=[len(telling) for telling in argument.words]))


def _lexicons(arguments: dict[int, _Argument], embed: "Embed") -> "dict[int, Vectors] | None":
    """For each argument, a vector for each of its telling words."""
    used = {n: {word for line in it.words for word in line} for n, it in arguments.items()}
    rows = {word: row for row, word in enumerate(sorted(set().union(*used.values())))}
    if not rows:
        return {}
    vectors = embed(list(rows))
    if vectors is None:
        return None
    return {n: vectors[sorted(rows[word] for word in own)] for n, own in used.items()}
