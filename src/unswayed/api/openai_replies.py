"""An answer on the wire, with the connection kept alive while the council works."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import aclosing, suppress
from typing import Any

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from unswayed.api.openai_answers import CouncilAnswer, NoAnswer, TaskAnswer
from unswayed.api.openai_errors import error_body
from unswayed.api.openai_requests import ChatRequest
from unswayed.errors import Unavailable, UnswayedError

KEEP_ALIVE_SECONDS = 2.0
# The first byte fixes the status, so a reply that is not streamed holds it back for this long.
SILENT_SECONDS = 10.0
# How long a proxy and Node's fetch commonly wait for a first byte.
_PROXY_SECONDS, _FETCH_SECONDS = 60.0, 300.0
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-proto", "x-real-ip")


def silent_seconds(headers: Mapping[str, str], *, has_public_url: bool) -> float:
    """How long to hold back the status of a reply that is not streamed.

    OpenAI's libraries raise an error only for its status, so they wait for as long as is safe.
    """
    if "x-stainless-retry-count" not in headers:
        return SILENT_SECONDS
    limit = _FETCH_SECONDS
    with suppress(KeyError, ValueError):
        limit = min(limit, float(headers["x-stainless-timeout"]))
    with suppress(KeyError, ValueError):
        limit = float(headers["x-stainless-read-timeout"])
    if has_public_url or any(name in headers for name in _PROXY_HEADERS):
        limit = min(_PROXY_SECONDS, limit)
    return max(SILENT_SECONDS, 0.8 * limit)


class ChatResponse(Response):
    def __init__(
        self, chat: ChatRequest, answer: CouncilAnswer | TaskAnswer, silent_seconds: float
    ) -> None:
        super().__init__()
        self._chat, self._answer, self._silent_seconds = chat, answer, silent_seconds
        self._has_begun = self._is_settled = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._send = send
        replying = asyncio.create_task(self._stream() if self._chat.stream else self._whole())
        leaving = asyncio.ensure_future(receive())
        patience = KEEP_ALIVE_SECONDS if self._chat.stream else self._silent_seconds
        try:
            while not (replying.done() or leaving.done()):
                ended, _ = await asyncio.wait(
                    [replying, leaving], timeout=patience, return_when=asyncio.FIRST_COMPLETED
                )
                if not ended:
                    # JSON may begin with spaces, and a stream may hold comments.
                    await self._write(": The council is at work.\n\n" if self._chat.stream else " ")
                    patience = KEEP_ALIVE_SECONDS
        finally:
            replying.cancel()
            leaving.cancel()
            if not self._is_settled:
                await self._give_up()
        with suppress(asyncio.CancelledError):
            await replying
            await send({"type": "http.response.body"})

    async def _whole(self) -> None:
        try:
            message = {"role": "assistant", "content": await self._answer.whole(), "refusal": None}
        except UnswayedError as error:
            await self._give_up()
            await self._begin(error.status, may_retry=not isinstance(error, NoAnswer))
            await self._write(json.dumps(error_body(error.status, error.detail)))
            return
        choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}
        await self._write(self._json("chat.completion", choices=[choice], usage=self._usage()))
        self._is_settled = True

    async def _stream(self) -> None:
        await self._delta({"role": "assistant", "content": ""})
        try:
            async with aclosing(self._answer.pieces()) as pieces:
                async for piece in pieces:
                    if piece:
                        await self._delta({"content": piece})
        except UnswayedError as error:
            await self._give_up()
            await self._write(f"data: {json.dumps(error_body(error.status, error.detail))}\n\n")
            return
        await self._delta({}, "stop")
        if self._chat.stream_options and self._chat.stream_options.include_usage:
            await self._chunk(choices=[], usage=self._usage())
        await self._write("data: [DONE]\n\n")
        self._is_settled = True

    async def _give_up(self) -> None:
        """Comes before an error is sent, since its reader may ask again at once."""
        with suppress(Unavailable):
            await asyncio.to_thread(self._answer.mark_unanswered)
        self._is_settled = True

    async def _delta(self, delta: dict[str, str], finish: str | None = None) -> None:
        await self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish}])

    async def _chunk(self, **fields: Any) -> None:
        await self._write(f"data: {self._json('chat.completion.chunk', **fields)}\n\n")

    def _json(self, kind: str, **fields: Any) -> str:
        answer = self._answer
        head = {"id": f"chatcmpl-{answer.id}", "created": int(answer.created_at.timestamp())}
        return json.dumps(head | {"object": kind, "model": self._chat.model} | fields)

    def _usage(self) -> dict[str, int]:
        usage = self._answer.usage
        read, written = usage.input_tokens, usage.output_tokens
        return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}

    async def _begin(self, status: int = 200, *, may_retry: bool = True) -> None:
        if self._has_begun:
            return
        self._has_begun = True
        kind = b"text/event-stream" if self._chat.stream else b"application/json"
        headers = {
            b"content-type": kind,
            b"cache-control": b"no-store",
            b"x-accel-buffering": b"no",
        }
        headers |= {} if may_retry else {b"x-should-retry": b"false"}
        await self._send(
            {"type": "http.response.start", "status": status, "headers": [*headers.items()]}
        )

    async def _write(self, text: str) -> None:
        await self._begin()
        await self._send({"type": "http.response.body", "body": text.encode(), "more_body": True})
