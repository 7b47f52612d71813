"""The limits that a debate starts with, and keeps."""

import secrets
from collections.abc import Iterable

from pydantic import BaseModel

from unswayed.crux import room
from unswayed.debates.resources import NewDebate, Turns
from unswayed.models.names import is_embedded

MIN_PERSONAS, MAX_PERSONAS = 2, 8

# `max_detected` is below `max_rooms`, so that the detector leaves some rooms for challenges.
_USUAL = {"max_messages": 30, "max_rooms": 6, "max_detected": 4, "max_depth": 2}
_EMBEDDED = {"max_messages": 9, "max_rooms": 2, "max_detected": 1, "max_depth": 1}


class Terms(BaseModel):
    turns: Turns
    seed: int
    threshold: float
    max_messages: int
    max_rooms: int
    max_detected: int
    max_depth: int
    max_cost: float | None
    judge: str

    def most_calls(self, personas: int) -> int:
        """A bound that only a runaway debate reaches."""
        channel = (self.max_messages + 2) * (2 * personas + 2)
        return channel + (self.max_rooms + 1) * room.most_calls(personas)


def settle(new: NewDebate, models: Iterable[str], judge: str) -> Terms:
    limits = dict(_EMBEDDED if any(map(is_embedded, models)) else _USUAL)
    if new.max_messages is not None:
        limits["max_messages"] = new.max_messages
    if new.max_rooms is not None:
        limits["max_rooms"] = limits["max_detected"] = new.max_rooms
    seed = secrets.randbelow(2**30) if new.seed is None else new.seed
    chosen = new.model_dump(include={"turns", "threshold", "max_cost"})
    return Terms(**chosen, **limits, seed=seed, judge=judge)
