"""Who works on a run."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Holder:
    """A queued job or a command, as one that would work on a run."""

    id: str
    # Given the run's present holder. False if that one is still at work, or if this one is not.
    may_take: Callable[[str | None], bool]
    # How long it waits for a database that is away, with the replies that it has paid for.
    patience: float = 0
