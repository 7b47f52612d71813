"""Text that does not fit a window is shortened alike, and openly, or refused with both sizes."""

from collections.abc import Iterable
from dataclasses import dataclass

from unswayed.runs.run import Failed

# With less than this, the models would be judging something else.
LEAST_SHARE = 0.25


@dataclass(frozen=True)
class Window:
    model: str
    tokens: int


def tokens(texts: Iterable[str]) -> int:
    """A guess on the high side, also for scripts whose letters take several bytes."""
    return sum(len(text.encode()) * 2 // 7 + 20 for text in texts)


def share(window: Window | None, parts: Iterable[str], beside: int) -> float:
    """How much of each part fits, beside so many tokens that cannot be shortened."""
    size = tokens(parts)
    if window is None or size + beside <= window.tokens:
        return 1
    if (room := window.tokens - beside) < size * LEAST_SHARE:
        raise Failed(
            f"This council needs about {size + beside:,} tokens, and {window.model} holds "
            f"{window.tokens:,}. Give it less to read, or name models with larger windows."
        )
    return room / size


def shortened(text: str, share: float) -> str:
    return text if share >= 1 else f"{text[: int(len(text) * share)]}\n[The rest was left out.]"
