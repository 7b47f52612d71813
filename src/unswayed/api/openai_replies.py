"""An answer on the wire, with the connection kept alive while the council works."""

import asyncio
import json
from collections.abc import Callable
from contextlib import aclosing, suppress
from typing import Any

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from unswayed.api.openai_answers import Answer, CouncilFailed
from unswayed.api.openai_errors import error_body
from unswayed.api.openai_requests import ChatRequest
from unswayed.errors import UnswayedError

KEEP_ALIVE_SECONDS = 2.0
# The first byte fixes the status, so a reply that is not streamed holds it back for this long.
SILENT_SECONDS = 10.0


class Reply(Response):
    """`unanswered` is called if the client did not get an answer."""

    def __init__(
        self, chat: ChatRequest, answer: Answer, unanswered: Callable[[], None], *, retries: bool
    ) -> None:
        super().__init__()
        self._chat, self._answer, self._unanswered = chat, answer, unanswered
        self._client_retries = retries
        self._has_begun = self._is_answered = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._send = send
        replying = asyncio.create_task(self._stream() if self._chat.stream else self._whole())
        leaving = asyncio.ensure_future(receive())
        patience = KEEP_ALIVE_SECONDS if self._chat.stream else SILENT_SECONDS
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
            if not self._is_answered:
                await asyncio.to_thread(self._unanswered)
        with suppress(asyncio.CancelledError):
            if await replying:
                await send({"type": "http.response.body"})

    async def _whole(self) -> bool:
        """Whether the reply may end in the ordinary way."""
        try:
            message = {"role": "assistant", "content": await self._answer.whole(), "refusal": None}
        except UnswayedError as error:
            # Under a 200, OpenAI's libraries would take an error for an answer. If the connection
            # breaks instead, they ask again, and get the error with its status.
            is_too_late = self._has_begun and self._client_retries
            await self._begin(error.status, may_retry=not isinstance(error, CouncilFailed))
            await self._write(json.dumps(error_body(error.status, error.detail)))
            return not is_too_late
        choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}
        await self._write(self._json("chat.completion", choices=[choice], usage=self._usage()))
        self._is_answered = True
        return True

    async def _stream(self) -> bool:
        await self._delta({"role": "assistant", "content": ""})
        try:
            async with aclosing(self._answer.pieces()) as pieces:
                async for piece in pieces:
                    if piece:
                        await self._delta({"content": piece})
        except UnswayedError as error:
            await self._write(f"data: {json.dumps(error_body(error.status, error.detail))}\n\n")
            return True
        await self._delta({}, "stop")
        if self._chat.stream_options and self._chat.stream_options.include_usage:
            await self._chunk(choices=[], usage=self._usage())
        await self._write("data: [DONE]\n\n")
        self._is_answered = True
        return True

    async def _delta(self, delta: dict[str, str], finish: str | None = None) -> None:
        await self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish}])

    async def _chunk(self, **fields: Any) -> None:
        await self._write(f"data: {self._json('chat.completion.chunk', **fields)}\n\n")

    def _json(self, kind: str, **fields: Any) -> str:
        council = self._answer.council
        head = {"id": f"chatcmpl-{council.id}", "created": int(council.created_at.timestamp())}
        return json.dumps(head | {"object": kind, "model": self._chat.model} | fields)

    def _usage(self) -> dict[str, int]:
        usage = self._answer.council.usage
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
