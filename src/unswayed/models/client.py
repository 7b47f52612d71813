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

from unswayed.models import (
    failures,
    features,
    outcomes,
    prices,
    refusals,
    request_style,
    tool_turns,
)
from unswayed.models.caching import CacheWrites
from unswayed.models.calls import Message, Meter, Prompt, Reply, estimate_tokens
from unswayed.models.concurrency import ConcurrencyLimit
from unswayed.models.names import Address
from unswayed.models.replies import clean
from unswayed.models.reply_size import ReplySize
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
    # Set as the reply begins, for the calls that wait to read its text from the cache.
    cached: asyncio.Event | None
    # The model, under the profile that this call's refusals have shown.
    model: Model | None = None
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
    extra_body: dict[str, Any] = field(default_factory=dict)
    cache_writes: CacheWrites = field(default_factory=CacheWrites)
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
        async with self.cache_writes.turn(features.of(self.model), prompt, schema) as cached:
            attempts = _Attempts(prompt, schema, on_text, cached)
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
        model = attempts.model or self.model
        profile = features.of(model)
        is_watched = bool(attempts.on_text or attempts.cached)
        streamed = is_watched and profile.get("supports_streaming", True)
        thinking, crowded = ThinkingFilter(), self.concurrency.in_flight > 1
        unreported = prices.if_unreported(self.name, self.settings)
        size = ReplySize(request_style.token_limit(profile, prompt), streamed)
        try:
            async with asyncio.timeout(self.timeout):
                with size.watching():
                    response = await self._request(model, attempts, thinking, size)
        except TimeoutError:
            late = f"{self.name} did not finish in {self.timeout:g} s."
            return Reply(error=f"{late} Retry, or raise UNSWAYED_MODEL_TIMEOUT.", cost=unreported)
        except Exception as raised:
            error = raised
        else:
            self.concurrency.widen()
            if attempts.model and attempts.worth_keeping:
                self.model = model
            return self._reply(response, prompt, has_schema=schema is not None)

        if size.is_past:
            endless = (
                f"{self.name} wrote far past its limit of {size.tokens:,} tokens, and was stopped."
            )
            return Reply(error=f"{endless} Use another model or server.", cost=unreported)
        failure = failures.explained(error, self.name, self.address)
        if thinking.has_spoken:  # Another try here would say the beginning twice.
            return replace(failure, ask_again=True, cost=unreported)
        has_schema = schema is not None
        if lesson := refusals.lesson(
            error, profile, prompt, has_schema=has_schema, streamed=streamed
        ):
            attempts.model = features.changed(model, lesson)
            attempts.worth_keeping &= refusals.holds_for_other_calls(error, lesson)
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
        model: Model,
        attempts: _Attempts,
        thinking: ThinkingFilter,
        size: ReplySize,
    ) -> ModelResponse:
        prompt, schema, on_text = attempts.prompt, attempts.schema, attempts.on_text
        defused = tuple(_defused(message, self.model) for message in prompt.messages)
        how = request_style.request(features.of(model), replace(prompt, messages=defused), schema)
        how["instrument"] = False  # Its traces would carry sealed opinions.
        if self.extra_body:
            how["model_settings"]["extra_body"] = self.extra_body

        async def hear(delta: str) -> None:
            if on_text and (said := thinking.hear(clean(delta))):
                await on_text(said)

        if not size.streamed:
            response = await direct.model_request(model, **how)
            size.add(characters=len(outcomes.answer(response, has_schema=True)))
            if on_text:
                await hear(response.text or "")
            return response
        async with direct.model_request_stream(model, **how) as stream:
            if attempts.cached:
                attempts.cached.set()
            async for event in stream:
                match event:
                    case (
                        PartStartEvent(part=TextPart(content=delta))
                        | PartDeltaEvent(delta=TextPartDelta(content_delta=delta))
                    ):
                        size.add(characters=len(delta))
                        await hear(delta)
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
        may_cut = features.of(self.model).get("may_cut_prompt")
        if may_cut and (sent := outcomes.unread(prompt, usage.input_tokens)):
            error = (
                f"{self.name} did not read it all: {usage.input_tokens:,} tokens of about {sent:,}."
                " Raise the window on its server (OLLAMA_CONTEXT_LENGTH, if that is Ollama)."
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
