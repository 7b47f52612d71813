"""What a protocol gets back from a model."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from unswayed.models.replies import clean

T = TypeVar("T")


@dataclass(frozen=True)
class Lookup:
    """A tool call that worked. It is as sealed as the answer that it led to."""

    tool: str
    arguments: dict[str, Any]
    text: str

    @property
    def label(self) -> str:
        """The call on one short line, for a reader."""
        words = " ".join(map(str, [self.tool, *self.arguments.values()])).split()
        return clean(" ".join(words))[:200]


@dataclass(frozen=True)
class CallResult(Generic[T]):
    """A value or an error, so that one seat cannot cancel the others or pass as an answer."""

    value: T | None = None
    # In our own words. `quote` adds what came from the model or its provider, which may be sealed.
    error: str | None = None
    quote: str | None = None
    # The model replied, but not as it was asked to.
    unusable: bool = False
    capped: bool = False
    # The prompt does not fit the model's window.
    too_large: bool = False
    # The model's server takes no tools. Ask again without them, at another path.
    tools_refused: bool = False
    looked_up: tuple[Lookup, ...] = ()

    @property
    def full_error(self) -> str:
        return " ".join(filter(None, [self.error, self.quote]))
