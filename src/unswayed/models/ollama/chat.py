"""A pydantic-ai model on Ollama's `/api/chat`."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import httpx2
from pydantic import BaseModel, ValidationError
from pydantic_ai import exceptions as raised
from pydantic_ai import messages as parts
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage

from unswayed.models import failures
from unswayed.models.calls import estimate_tokens
from unswayed.models.features import Features
from unswayed.models.ollama import window
from unswayed.models.ollama.api import Api

_OPTIONS = {"max_tokens": "num_predict", "temperature": "temperature", "seed": "seed"}


class _Function(BaseModel):
    name: str
    arguments: dict[str, Any] | None = None


class _Call(BaseModel):
    function: _Function


class _Message(BaseModel):
    content: str = ""
    thinking: str = ""
    tool_calls: list[_Call] | None = None


class _Chunk(BaseModel):
    error: str | None = None
    message: _Message = _Message()
    done: bool = False
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


class OllamaChat(Model[Any]):
    def __init__(self, name: str, api: Api, features: Features) -> None:
        super().__init__(profile=features)
        self._name, self._api, self._last_window = name, api, 0

    @property
    def model_name(self) -> str:
        return self._name

    @property
    def system(self) -> str:
        return "ollama"

    async def request(
        self,
        messages: list[parts.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> parts.ModelResponse:
        async with self._chat(messages, model_settings, model_request_parameters, False) as reply:
            async for _ in reply:
                pass
        return reply.get()

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[parts.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: Any = None,
    ) -> AsyncIterator[StreamedResponse]:
        async with self._chat(messages, model_settings, model_request_parameters, True) as reply:
            yield reply

    @asynccontextmanager
    async def _chat(
        self,
        messages: list[parts.ModelMessage],
        settings: ModelSettings | None,
        asked: ModelRequestParameters,
        stream: bool,
    ) -> AsyncIterator[StreamedResponse]:
        settings, asked = self.prepare_request(settings, asked)
        body = _body(messages, settings or {}, asked) | {"model": self._name, "stream": stream}
        with _connection_errors(self._name):
            response = await self._in_a_window_that_fits(body)
            try:
                yield _Reply(asked, body, response)
            finally:
                await response.aclose()

    async def _in_a_window_that_fits(self, body: dict[str, Any]) -> httpx2.Response:
        """The prompt's size is an estimate, so a window that proves too small is doubled."""
        sent = json.dumps([body["messages"], body.get("tools")], ensure_ascii=False)
        # Code and numbers take up to half as many tokens again as prose.
        needed = estimate_tokens(sent) * 3 // 2 + body["options"].get("num_predict", 0)
        loaded, most = await self._api.loaded_window(self._name), self.profile.get("context_window")
        size = window.to_ask(needed, self._last_window if loaded is None else loaded, most)
        while True:
            body["options"]["num_ctx"] = self._last_window = size
            response = await self._api.http.send(self._api.request("chat", body), stream=True)
            if response.is_success:
                return response
            await response.aread()
            error = raised.ModelHTTPError(
                response.status_code, self._name, response.text, headers=response.headers
            )
            if not failures.is_too_long(error):
                raise error
            if not most or size >= most:
                raise _too_long(body)
            size = window.to_ask(size + 1, 0, most)


def _body(
    messages: list[parts.ModelMessage], settings: ModelSettings, asked: ModelRequestParameters
) -> dict[str, Any]:
    body: dict[str, Any] = {
        "messages": [turn for message in messages for turn in _turns(message)],
        "options": {_OPTIONS[name]: value for name, value in settings.items() if name in _OPTIONS},
        # Else it drops the start of a prompt that is too long, or that its reply pushes out.
        "truncate": False,
        "shift": False,
    }
    if asked.output_mode == "native" and asked.output_object:
        body["format"] = asked.output_object.json_schema
    if tools := asked.declared_tool_defs.values():
        body["tools"] = [
            {
                "type": "function",
                "function": {
                    "name": tool.name,
                    "description": tool.description or "",
                    "parameters": tool.parameters_json_schema,
                },
            }
            for tool in tools
        ]
    return body


def _turns(message: parts.ModelMessage) -> Iterator[dict[str, Any]]:
    if isinstance(message, parts.ModelResponse):
        calls = [
            {"function": {"name": call.tool_name, "arguments": call.args_as_dict()}}
            for call in message.tool_calls
        ]
        turn = {"content": message.text or "", "thinking": message.thinking, "tool_calls": calls}
        yield {"role": "assistant", "content": ""} | {key: v for key, v in turn.items() if v}
        return
    for part in message.parts:
        match part:
            case parts.SystemPromptPart():
                yield {"role": "system", "content": part.content}
            case parts.UserPromptPart(content=str()):
                yield {"role": "user", "content": part.content}
            case parts.ToolReturnPart():
                text = part.model_response_str()
                yield {"role": "tool", "tool_name": part.tool_name, "content": text}
            case _:
                raise TypeError(f"Ollama cannot be sent a {type(part).__name__}.")


@dataclass
class _Reply(StreamedResponse):
    body: dict[str, Any]
    response: httpx2.Response
    began: datetime = field(default_factory=lambda: datetime.now(UTC))

    async def _get_event_iterator(self) -> AsyncIterator[parts.ModelResponseStreamEvent]:
        if not self.body["stream"]:
            for event in self._events(await self.response.aread()):
                yield event
            return
        # Only a line feed ends a chunk. `aiter_lines` also splits at others, inside its text.
        held = b""
        async for data in self.response.aiter_bytes():
            *lines, held = (held + data).split(b"\n")
            for line in lines:
                for event in self._events(line):
                    yield event
        for event in self._events(held):
            yield event

    def _events(self, data: bytes) -> Iterator[parts.ModelResponseStreamEvent]:
        if not data.strip():
            return
        try:
            chunk = _Chunk.model_validate_json(data)
        except ValidationError:
            raise raised.ModelInvalidResponseError(self.model_name, "It is not JSON.") from None
        if chunk.error:
            raise raised.ModelAPIError(self.model_name, chunk.error)
        manager, message = self._parts_manager, chunk.message
        if message.thinking:
            yield from manager.handle_thinking_delta(vendor_part_id=0, content=message.thinking)
        if message.content:
            yield from manager.handle_text_delta(vendor_part_id=1, content=message.content)
        for call in message.tool_calls or ():
            name, arguments = call.function.name, call.function.arguments or {}
            yield manager.handle_tool_call_part(vendor_part_id=None, tool_name=name, args=arguments)
        if chunk.done:
            # Older versions ignore `truncate`, and fill the window with what is left.
            if chunk.prompt_eval_count >= self.body["options"]["num_ctx"]:
                raise _too_long(self.body)
            self.finish_reason = "length" if chunk.done_reason == "length" else "stop"
            read, written = chunk.prompt_eval_count, chunk.eval_count
            self._usage = RequestUsage(input_tokens=read, output_tokens=written)
        else:
            self.finish_reason = "error"

    async def close_stream(self) -> None:
        await self.response.aclose()

    @property
    def model_name(self) -> str:
        return str(self.body["model"])

    @property
    def provider_name(self) -> str:
        return "ollama"

    @property
    def provider_url(self) -> None:
        return None

    @property
    def timestamp(self) -> datetime:
        return self.began


def _too_long(body: dict[str, Any]) -> Exception:
    """Ollama does not say how many tokens it counted."""
    sent, size = sum(len(turn["content"]) for turn in body["messages"]), body["options"]["num_ctx"]
    sizes = f"it was sent {sent:,} characters, and its window is {size:,} tokens"
    return raised.ModelContextWindowExceededError(body["model"], sizes)


@contextmanager
def _connection_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
        raise raised.ModelConnectionError(name, str(error), phase="connect") from error
    except httpx2.TransportError as error:
        raise raised.ModelConnectionError(name, str(error), phase="read") from error
