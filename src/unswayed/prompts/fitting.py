"""A prompt fits its model's window whole, or loses only its oldest turns, or is refused."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TypeVar

from unswayed.errors import TooLarge
from unswayed.models.calls import Prompt
from unswayed.models.profiles import Profile

Turn = TypeVar("Turn")

# Code and numbers take more tokens than the estimate for prose.
MARGIN = 8 / 7
# The least room that a prompt must leave for its reply, in tokens.
REPLY = 500


def needs(prompt: Prompt, reserve: int) -> int:
    """In tokens, with `reserve` for the reply and for what later prompts add."""
    return round(prompt.tokens * MARGIN) + reserve


def must_fit(profile: Profile, prompt: Prompt, reserve: int = REPLY) -> None:
    if profile.window and (size := needs(prompt, reserve)) > profile.window:
        raise TooLarge(
            f"This needs about {size:,} tokens, and {profile.model} holds {profile.window:,}. "
            "Give it less to read, or name a model with a larger window."
        )


def newest_that_fit(
    profile: Profile,
    turns: Sequence[Turn],
    prompt_with: Callable[[Sequence[Turn]], Prompt],
    reserve: int = REPLY,
) -> Sequence[Turn]:
    """The longest end of `turns` that fits. Refuses a prompt that is too large with none."""
    must_fit(profile, prompt_with([]), reserve)
    if (window := profile.window) is None:
        return turns

    def fits(first: int) -> bool:
        return needs(prompt_with(turns[first:]), reserve) <= window

    return turns[bisect_left(range(len(turns)), True, key=fits) :]
