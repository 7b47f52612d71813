"""What goes to a model, and what comes back."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Prompt:
    """`shared` is what several calls have in common. It goes first, so that a cache can keep it."""

    shared: str
    task: str
    max_tokens: int = 1024
    temperature: float | None = None
    seed: int | None = None


@dataclass(frozen=True)
class Reply:
    """One call's outcome. A failure is a value, and may have used tokens all the same."""

    text: str = ""
    error: str | None = None
    # The provider's or the model's own words on the error. They may repeat a sealed opinion.
    quote: str | None = None
    # Whether asking again could help: a reply that was cut off, as against a wrong key.
    ask_again: bool = False
    # Something the reader of the result must know, such as that the model did not read it all.
    notice: str | None = None
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    # In US dollars. None is unknown, which is not zero.
    cost: float | None = 0.0
