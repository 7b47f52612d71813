"""What goes to a model, and what comes back."""

from dataclasses import dataclass


def estimate_tokens(text: str) -> int:
    """By bytes, since scripts that take more of them also take more tokens."""
    return -(-len(text.encode(errors="replace")) // 4)


@dataclass(frozen=True)
class Prompt:
    """`shared` is what several calls have in common. It goes first, so that a cache can keep it."""

    shared: str
    task: str
    max_tokens: int = 1024
    temperature: float | None = None
    seed: int | None = None

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.shared) + estimate_tokens(self.task)


@dataclass(frozen=True)
class Reply:
    """One call's outcome. A failure is a value, and may have used tokens all the same."""

    text: str = ""
    error: str | None = None
    # The provider's or the model's own words on the error. They may repeat a sealed opinion.
    quote: str | None = None
    # Whether asking again could help: a reply that was cut off, as against a wrong key.
    ask_again: bool = False
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    # In US dollars. None is unknown, which is not zero.
    cost: float | None = 0.0


class Meter:
    """Told of each request as it leaves and as it ends, while it holds its place at the provider.

    So a call that has waited for its turn is checked against all that was spent meanwhile.
    """

    async def start(self) -> None:
        """May raise, and then nothing is sent."""

    async def finish(self, reply: Reply) -> None:
        """The call has ended."""

    async def withdraw(self) -> None:
        """The provider turned the request away, and it will be sent again."""
