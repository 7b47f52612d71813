"""How much of a prompt fits its model's window. What a user gave is never cut, only refused."""

from bisect import bisect_left
from collections.abc import Callable

from unswayed.errors import TooLarge
from unswayed.models.calls import Prompt
from unswayed.models.profiles import Profile

# Code and numbers take more tokens than the estimate for prose.
MARGIN = 8 / 7
# For cutting code to a number of tokens before it is measured.
CHARACTERS_A_TOKEN = 3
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


def most_that_fits(
    profile: Profile, amounts: range, prompt_with: Callable[[int], Prompt], reserve: int = REPLY
) -> int:
    """The largest amount whose prompt fits, or the least if none does."""

    def is_too_much(amount: int) -> bool:
        return bool(profile.window and needs(prompt_with(amount), reserve) > profile.window)

    if not is_too_much(amounts[-1]):
        return amounts[-1]
    return amounts[max(bisect_left(amounts, True, key=is_too_much) - 1, 0)]
