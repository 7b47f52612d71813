"""Who changed a proposal's text, and which words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Literal

import regex

from unswayed.proposals.resources import Proposal

Mark = Literal["same", "del", "ins"]
Passage = list[tuple[Mark, str]]

# The most pairs of lines and of words that are compared. Past them, a passage is marked whole.
MOST_LINE_PAIRS = 4_000_000
MOST_WORD_PAIRS = 1_000_000

_TOKEN = regex.compile(r"(?V1)\s+|[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]+|\X")


@dataclass(frozen=True)
class Amendment:
    by: str | None
    round: int
    passages: list[Passage]

    @property
    def heading(self) -> str:
        return f"Amended{f' by {self.by}' if self.by else ''} for round {self.round}"


def amendments(proposal: Proposal) -> dict[int, Amendment]:
    """By the round that first voted on the changed text."""
    return {
        after.round_number: Amendment(
            proposal.names[after.amended_by] if after.amended_by else None,
            after.round_number,
            changes(before.description, after.description),
        )
        for before, after in pairwise(proposal.rounds)
        if before.description != after.description
    }


def changes(before: str, after: str) -> list[Passage]:
    """Each run of changed lines, with the words that went and came marked."""
    lines = _compared(before.splitlines(True), after.splitlines(True), MOST_LINE_PAIRS)
    runs = [(_TOKEN.findall(old), _TOKEN.findall(new)) for old, new in lines if old != new]
    return [list(_marked(old, new, MOST_WORD_PAIRS // len(runs))) for old, new in runs]


def _marked(before: list[str], after: list[str], most: int) -> Iterator[tuple[Mark, str]]:
    for old, new in _compared(before, after, most):
        parts: Passage = [("same", old)] if old == new else [("del", old), ("ins", new)]
        yield from (part for part in parts if part[1])


def _compared(old: Sequence[str], new: Sequence[str], most: int) -> Iterator[tuple[str, str]]:
    """Both texts in step, as pairs of pieces that are equal or that replace each other."""
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    gone, come = old[start : len(old) - end], new[start : len(new) - end]
    yield "".join(old[:start]), "".join(new[:start])
    if len(gone) * len(come) > most:
        yield "".join(gone), "".join(come)
    else:
        for _, a, a_end, b, b_end in SequenceMatcher(str.isspace, gone, come).get_opcodes():
            yield "".join(gone[a:a_end]), "".join(come[b:b_end])
    yield "".join(old[len(old) - end :]), "".join(new[len(new) - end :])


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    differing = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
