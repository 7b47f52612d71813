"""What goes to a model, and what comes back."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self


def estimate_tokens(text: str) -> int:
    """By bytes, since scripts that take more of them also take more tokens."""
    return -(-len(text.encode(errors="replace")) // 4)


@dataclass(frozen=True)
class Message:
    # `tool_calls` holds a `Reply.tool_calls`. A `tool` message follows for each call, in order.
    role: Literal["system", "user", "assistant", "tool_calls", "tool"]
    text: str
    # Other calls begin with the same text, so a cache may keep it.
    cacheable: bool = False


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Message, ...]
    max_tokens: int = 1024
    temperature: float | None = None
    seed: int | None = None
    tools: tuple[ToolSpec, ...] = ()

    @classmethod
    def of(
        cls,
        shared: str | Sequence[str],
        task: str,
        max_tokens: int = 1024,
        temperature: float | None = None,
        seed: int | None = None,
    ) -> Self:
        """The texts that several calls have in common, and then this call's own task."""
        texts = [shared] if isinstance(shared, str) else shared
        start = (Message("system", text, cacheable=True) for text in texts if text)
        return cls((*start, Message("user", task)), max_tokens, temperature, seed)

    @property
    def shared(self) -> str:
        return "\n\n".join(message.text for message in self.messages if message.cacheable)

    @property
    def task(self) -> str:
        own = (one for one in self.messages if not one.cacheable and one.role != "tool_calls")
        return "\n\n".join(message.text for message in own)

    @cached_property
    def tokens(self) -> int:
        specs = (json.dumps(vars(tool)) for tool in self.tools)
        return sum(map(estimate_tokens, [*(message.text for message in self.messages), *specs]))

    def sharing(self, text: str) -> Self:
        """With one more text that other calls begin with too."""
        *start, task = self.messages
        return replace(self, messages=(*start, Message("system", text, cacheable=True), task))

    def adding(self, text: str) -> Self:
        """With one more paragraph at its end."""
        *start, last = self.messages
        return replace(self, messages=(*start, replace(last, text=f"{last.text}\n\n{text}")))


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
    # In place of a text: the model's whole turn as JSON, with its ids and thinking signatures.
    tool_calls: str | None = None
    # What the server minded about a prompt with tools. It may still answer one without.
    refused: Literal["tools", "length"] | None = None

    @property
    def full_error(self) -> str:
        return " ".join(filter(None, [self.error, self.quote]))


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


def recipient(model: str) -> str:
    """Who is sent a call's text: the provider, and behind OpenRouter the maker too."""
    return model.partition("/" if model.startswith("openrouter:") else ":")[0]
