"""A rough guess at how long the embedded model takes."""

import os

# Tokens a second on two cores, with a few seats writing at once.
_READS, _WRITES = 20, 10


def cores() -> int:
    """The cores that this process may use."""
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def threads() -> int:
    """How many threads to use. Past four cores, half are likely second threads or slow cores."""
    return min(max(min(cores(), 4), cores() // 2), 16)


def estimate(input_tokens: int, output_tokens: int) -> float:
    """Seconds for the default model. Count a text that several seats share once."""
    gain = threads() / 2
    # Reading is bound by arithmetic; writing soon by the memory's speed.
    return input_tokens / (_READS * gain) + output_tokens / (_WRITES * min(gain, 2.5))
