"""What keeps a ranker and the chair from knowing, or favouring, an answer's author."""

import random
import re
from collections.abc import Iterable
from string import ascii_uppercase

from unswayed.catalog.resources import Seat

WITHHELD = "[withheld]"


def ring(members: Iterable[str], seed: str) -> list[str]:
    drawn = sorted(members)
    random.Random(seed).shuffle(drawn)
    return drawn


def labels(drawn: list[str], reader: str) -> dict[str, str]:
    """Each reader goes round the ring from its own place, so every answer takes every position
    once. A judge's liking for the first or the last then cancels out."""
    place = drawn.index(reader)
    others = drawn[place + 1 :] + drawn[:place]
    return {f"Answer {ascii_uppercase[n]}": member for n, member in enumerate(others)}


def chairs_labels(members: Iterable[str], seed: str) -> dict[str, str]:
    """Labels the answers for the chair by number, so none is taken for a ranker's letter."""
    return {f"Answer {number}": member for number, member in enumerate(ring(members, seed), 1)}


def unsigned(text: str, author: Seat, subject: str) -> str:
    """Without its author's name and model, unless they are words of the subject itself."""
    own_name = author.model.partition(":")[2]
    signs = [author.model, own_name, own_name.rpartition("/")[2], author.name, author.name.upper()]
    for sign in signs:
        # Taking out "No" or "A" would change what the text says.
        if sign.lower() == "yes" or (sign.isascii() and len(sign) < 3):
            continue
        whole = re.compile(rf"(?<![A-Za-z0-9_-]){re.escape(sign)}(?![A-Za-z0-9]|[_-]\w)")
        if sign in text and not whole.search(subject):
            text = whole.sub(WITHHELD, text)
    return text
