"""One model at one server: a request, the other ways to ask, and the waits between tries."""

import asyncio
import random
from collections.abc import Awaitable, Callable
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

from unswayed.models import failures, outcomes, prices
from unswayed.models.calls import Prompt, Reply
from unswayed.models.lanes import Lane
from unswayed.models.manners import Manner
from unswayed.models.names import Address
from unswayed.models.replies import clean
from unswayed.models.thinking import Aloud
from unswayed.settings import Settings

# The waits, in seconds, for a busy provider that names none. After the last, the call fails.
WAITS = (0.5, 1.0, 2.0, 4.0)
# Limits by the minute are sat out. Anything longer is the user's to decide.
LONGEST_WAIT = 60.0

Listener = Callable[[str], Awaitable[None]]


@dataclass
class Line:
    name: str
    model: Model
    address: Address
    lane: Lane
    settings: Settings
    timeout: float
    manner: Manner = field(default_factory=Manner)
    extra_body: dict[str, Any] = field(default_factory=dict)
    # Whether the server might drop part of a prompt and not say so.
    may_cut: bool = False

    async def call(
        self, prompt: Prompt, schema: dict[str, Any] | None, on_text: Listener | None, queue: str
    ) -> Reply:
        waits = iter(WAITS)
        manner: Manner | None = None
        worth_keeping = True
        while True:
            aloud = Aloud()
            async with self.lane.turn(queue):
                manner = manner or self.manner
                crowded = self.lane.in_flight > 1
                try:
                    async with asyncio.timeout(self.timeout):
                        response = await self._request(manner, prompt, schema, on_text, aloud)
                except TimeoutError:
                    late = f"{self.name} did not finish in {self.timeout:g} s."
                    return Reply(error=f"{late} Retry, or raise UNSWAYED_MODEL_TIMEOUT.")
                except Exception as raised:
                    error = raised
                    crowded = failures.is_rate_limit(error) and (crowded or self.lane.in_flight > 1)
                    if crowded:
                        self.lane.narrow()
                else:
                    self.lane.widen()
                    if worth_keeping:
                        self.manner = manner
                    return self._reply(response, prompt)

            both_ways = schema is not None and manner.as_tool
            failure = failures.explained(error, self.name, self.address, both_ways=both_ways)
            if aloud.has_spoken:  # Another try here would say the beginning twice.
                return replace(failure, ask_again=True)
            if other := manner.after(error, prompt, has_schema=schema is not None):
                manner = other
                worth_keeping &= not failures.is_too_long(error)
                continue
            if not failures.is_busy(error):
                return failure
            # A refusal that our own other calls may have caused uses up none of this one's tries.
            wait = WAITS[0] if crowded else next(waits, None)
            asked = failures.wait_asked(error)
            if wait is None or (asked or 0) > min(LONGEST_WAIT, self.timeout):
                return failure
            await asyncio.sleep((wait if asked is None else asked) * random.uniform(1, 1.25))

    async def _request(
        self,
        manner: Manner,
        prompt: Prompt,
        schema: dict[str, Any] | None,
        on_text: Listener | None,
        aloud: Aloud,
    ) -> ModelResponse:
        messages = manner.messages(replace(prompt, shared=_defused(prompt.shared, self.model)))
        how: dict[str, Any] = {
            "model_settings": manner.settings(prompt, self.extra_body),
            "model_request_parameters": manner.output(schema),
            "instrument": False,  # Its traces would carry sealed opinions.
        }
        if on_text is None:
            return await direct.model_request(self.model, messages, **how)
        async with direct.model_request_stream(self.model, messages, **how) as stream:
            async for event in stream:
                match event:
                    case (
                        PartStartEvent(part=TextPart(content=delta))
                        | PartDeltaEvent(delta=TextPartDelta(content_delta=delta))
                    ):
                        if said := aloud.hear(clean(delta)):
                            await on_text(said)
            response = stream.get()
        # Anthropic's and Google's SDKs take a stream that just stops for one that is finished.
        ended = response.finish_reason or "finish_reason" in (response.provider_details or {})
        if response.provider_name and not ended:
            return replace(response, finish_reason="error")
        return response

    def _reply(self, response: ModelResponse, prompt: Prompt) -> Reply:
        usage = response.usage
        billed = usage.cost if self.name.startswith("openrouter:") else None
        spent = Reply(
            input_tokens=usage.input_tokens,
            cached_tokens=usage.cache_read_tokens,
            output_tokens=usage.output_tokens,
            cost=prices.cost(self.name, self.settings, usage) if billed is None else float(billed),
        )
        text = outcomes.answer(response)
        if fault := outcomes.fault(response, text):
            error, quote = f"{self.name} {fault[0]}", outcomes.refusal(response)
            return replace(spent, error=error, quote=quote, ask_again=fault[1])
        notice = None
        if self.may_cut and (sent := outcomes.unread(prompt, usage.input_tokens)):
            window = "OLLAMA_CONTEXT_LENGTH" if self.name.startswith("ollama:") else "the window"
            notice = (
                f"{self.name} did not read it all: {usage.input_tokens:,} tokens of about {sent:,}."
                f" Raise {window} on its server."
            )
        return replace(spent, text=text, notice=notice)


def _defused(shared: str, model: Model) -> str:
    """pydantic-ai breaks up control tokens only in a user's turn, but a proposal is in `shared`."""
    if not model.profile.get("may_tokenize_special_tokens_in_content"):
        return shared
    [turn] = model.prepare_messages([ModelRequest([UserPromptPart(shared)])])
    return next(str(part.content) for part in turn.parts if isinstance(part, UserPromptPart))
