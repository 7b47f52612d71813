"""One model at one server: a request, the other ways to ask, and the waits between tries."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic_ai import direct
from pydantic_ai.messages import (
    ModelRequest,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    UserPromptPart,
)
from pydantic_ai.models import Model

from unswayed.models import failures, outcomes, prices, tool_turns
from unswayed.models.calls import Message, Meter, Prompt, Reply, estimate_tokens
from unswayed.models.concurrency import ConcurrencyLimit
from unswayed.models.names import Address
from unswayed.models.replies import clean
from unswayed.models.reply_size import ReplySize
from unswayed.models.request_style import RequestStyle
from unswayed.models.thinking import ThinkingFilter
from unswayed.settings import Settings

# The waits, in seconds, for a busy provider that names none. After the last, the call fails.
WAITS = (0.5, 1.0, 2.0, 4.0)
# Limits by the minute are sat out. Anything longer is the user's to decide.
LONGEST_WAIT = 60.0

Listener = Callable[[str], Awaitable[None]]


@dataclass
class _Attempts:
    """One call, and what its attempts so far have shown."""

    prompt: Prompt
    schema: dict[str, Any] | None
    on_text: Listener | None
    style: RequestStyle | None = None
    worth_keeping: bool = True
    waits: Iterator[float] = field(default_factory=lambda: iter(WAITS))


@dataclass
class ProviderClient:
    name: str
    model: Model
    address: Address
    concurrency: ConcurrencyLimit
    settings: Settings
    timeout: float
    style: RequestStyle = field(default_factory=RequestStyle)
    extra_body: dict[str, Any] = field(default_factory=dict)
    # Whether the server might drop part of a prompt and not say so.
    may_cut: bool = False
    # Tokens that the embedded server read just for this call, and then reports as cached.
    read_ahead: int = 0

    async def call(
        self,
        prompt: Prompt,
        schema: dict[str, Any] | None,
        on_text: Listener | None,
        queue: str,
        meter: Meter,
    ) -> Reply:
        attempts = _Attempts(prompt, schema, on_text)
        while True:
            async with self.concurrency.turn(queue):
                await meter.start()
                outcome = await self._attempt(attempts)
                if isinstance(outcome, Reply):
                    await meter.finish(outcome)
                    return outcome
                await meter.withdraw()
            await asyncio.sleep(outcome)

    async def _attempt(self, attempts: _Attempts) -> Reply | float:
        """The reply, or the seconds to wait before the next attempt."""
        prompt, schema = attempts.prompt, attempts.schema
        style = attempts.style = attempts.style or self.style
        thinking, crowded = ThinkingFilter(), self.concurrency.in_flight > 1
        unreported = prices.if_unreported(self.name, self.settings)
        size = ReplySize(style.token_limit(prompt), streamed=attempts.on_text is not None)
        try:
            async with asyncio.timeout(self.timeout):
                with size.watching():
                    response = await self._request(style, attempts, thinking, size)
        except TimeoutError:
            late = f"{self.name} did not finish in {self.timeout:g} s."
            return Reply(error=f"{late} Retry, or raise UNSWAYED_MODEL_TIMEOUT.", cost=unreported)
        except Exception as raised:
            error = raised
        else:
            self.concurrency.widen()
            if attempts.worth_keeping:
                self.style = style
            return self._reply(response, prompt, has_schema=schema is not None)

        if size.is_past:
            endless = (
                f"{self.name} wrote far past its limit of {size.tokens:,} tokens, and was stopped."
            )
            return Reply(error=f"{endless} Use another model or server.", cost=unreported)
        both_ways = schema is not None and style.as_tool and not prompt.tools
        failure = failures.explained(error, self.name, self.address, both_ways=both_ways)
        if thinking.has_spoken:  # Another try here would say the beginning twice.
            return replace(failure, ask_again=True, cost=unreported)
        if other := style.after(error, prompt, has_schema=schema is not None):
            attempts.style = other
            attempts.worth_keeping &= not failures.is_too_long(error)
            return 0
        if prompt.tools and failures.is_too_long(error):
            return replace(failure, refused="length")
        if prompt.tools and failures.is_about_the_request(error):
            return replace(failure, refused="tools")
        if not failures.is_busy(error):
            return replace(failure, cost=unreported) if failures.may_be_billed(error) else failure
        if crowded := failures.is_rate_limit(error) and (crowded or self.concurrency.in_flight > 1):
            self.concurrency.narrow()
        # A refusal that our own other calls may have caused uses up none of this one's tries.
        wait = WAITS[0] if crowded else next(attempts.waits, None)
        asked = failures.wait_asked(error)
        if wait is None or (asked or 0) > min(LONGEST_WAIT, self.timeout):
            return failure
        return (wait if asked is None else asked) * random.uniform(1, 1.25)

    async def _request(
        self,
        style: RequestStyle,
        attempts: _Attempts,
        thinking: ThinkingFilter,
        size: ReplySize,
    ) -> ModelResponse:
        prompt, schema, on_text = attempts.prompt, attempts.schema, attempts.on_text
        defused = tuple(_defused(message, self.model) for message in prompt.messages)
        messages = style.messages(replace(prompt, messages=defused))
        how: dict[str, Any] = {
            "model_settings": style.settings(prompt, self.extra_body),
            "model_request_parameters": style.output(prompt, schema),
            "instrument": False,  # Its traces would carry sealed opinions.
        }
        if on_text is None:
            response = await direct.model_request(self.model, messages, **how)
            size.add(characters=len(outcomes.answer(response, has_schema=True)))
            return response
        async with direct.model_request_stream(self.model, messages, **how) as stream:
            async for event in stream:
                match event:
                    case (
                        PartStartEvent(part=TextPart(content=delta))
                        | PartDeltaEvent(delta=TextPartDelta(content_delta=delta))
                    ):
                        size.add(characters=len(delta))
                        if said := thinking.hear(clean(delta)):
                            await on_text(said)
            response = stream.get()
        # Anthropic's and Google's SDKs take a stream that just stops for one that is finished.
        ended = response.finish_reason or "finish_reason" in (response.provider_details or {})
        if response.provider_name and not ended:
            return replace(response, finish_reason="error")
        return response

    def _reply(self, response: ModelResponse, prompt: Prompt, *, has_schema: bool) -> Reply:
        usage, looks_up = response.usage, outcomes.looks_up(response, prompt, has_schema=has_schema)
        text = outcomes.answer(response, has_schema=has_schema or looks_up)
        spent = Reply(
            input_tokens=usage.input_tokens,
            cached_tokens=max(usage.cache_read_tokens - self.read_ahead, 0),
            output_tokens=usage.output_tokens,
            cost=self._cost(response, prompt, text),
        )
        if fault := outcomes.fault(response, text):
            error, quote = f"{self.name} {fault[0]}", outcomes.refusal(response)
            return replace(spent, error=error, quote=quote, ask_again=fault[1])
        if self.may_cut and (sent := outcomes.unread(prompt, usage.input_tokens)):
            window = "OLLAMA_CONTEXT_LENGTH" if self.name.startswith("ollama:") else "the window"
            error = (
                f"{self.name} did not read it all: {usage.input_tokens:,} tokens of about {sent:,}."
                f" Raise {window} on its server."
            )
            return replace(spent, error=error, refused="length" if prompt.tools else None)
        if looks_up:
            return replace(spent, tool_calls=tool_turns.dumped(response))
        return replace(spent, text=text)

    def _cost(self, response: ModelResponse, prompt: Prompt, text: str) -> float | None:
        usage = response.usage
        if usage.cost is not None:
            return float(usage.cost)
        if usage.input_tokens:
            return prices.cost(self.name, self.settings, usage)
        if response.finish_reason == "error":
            return prices.if_unreported(self.name, self.settings)
        written = usage.output_tokens or estimate_tokens(text + (response.thinking or ""))
        return prices.forecast(self.name, self.settings, prompt.tokens, written)


def _defused(message: Message, model: Model) -> Message:
    """pydantic-ai breaks up control tokens only in a user's turn, but documents are in others."""
    is_own = message.role in ("user", "tool_calls")
    if is_own or not model.profile.get("may_tokenize_special_tokens_in_content"):
        return message
    [turn] = model.prepare_messages([ModelRequest([UserPromptPart(message.text)])])
    text = next(str(part.content) for part in turn.parts if isinstance(part, UserPromptPart))
    return replace(message, text=text)
