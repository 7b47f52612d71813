"""The limits that a debate starts with, and keeps."""

import secrets
from collections.abc import Sequence

from pydantic import BaseModel

from unswayed.crux import room
from unswayed.debates.resources import NewDebate, Turns
from unswayed.models.profiles import Limits
from unswayed.runs.looking import MOST_STEPS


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
    # For one question: more than one if personas can look things up.
    steps: int = 1

    def most_calls(self, personas: int) -> int:
        """The cap on calls, which only a runaway debate reaches."""
        channel = (self.max_messages + 2) * (2 * personas + 2)
        return self.steps * (channel + (self.max_rooms + 1) * room.most_calls(personas))


def settle(new: NewDebate, limits: Sequence[Limits], judge: str) -> Terms:
    """What the request leaves open follows the most limited of its seats' models."""
    least = min(limits, key=lambda one: one.debate_messages)
    return Terms(
        **new.model_dump(include={"turns", "threshold", "max_cost"}),
        seed=secrets.randbelow(2**30) if new.seed is None else new.seed,
        max_messages=new.max_messages or least.debate_messages,
        max_rooms=least.debate_rooms if new.max_rooms is None else new.max_rooms,
        max_detected=least.detected_rooms if new.max_rooms is None else new.max_rooms,
        max_depth=least.challenge_depth,
        judge=judge,
        steps=MOST_STEPS + 1 if new.snapshot else 1,
    )
