"""A reply may not grow past what its token limit allows, whatever the server sends."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import httpx2

# For each token of the limit. In a stream, every token comes in an envelope of its own.
CHARACTERS, BYTES, STREAMED_BYTES = 16, 128, 1024
_ENVELOPE = 2**16
_DONE = re.compile(rb"[\r\n]data: ?\[DONE\]")


class TooLong(Exception):
    pass


@dataclass
class ReplySize:
    """Counts a reply as it arrives. Check `is_past`, since the libraries wrap `TooLong`."""

    tokens: int
    streamed: bool
    is_past: bool = False
    # Whether a stream's closing `[DONE]` has come, which OpenAI's SDK keeps to itself.
    is_done: bool = False
    _characters: int = 0
    _bytes: int = 0

    def add(self, *, characters: int = 0, bytes: int = 0) -> None:
        self._characters += characters
        self._bytes += bytes
        most_bytes = self.tokens * (STREAMED_BYTES if self.streamed else BYTES) + _ENVELOPE
        if self._characters > self.tokens * CHARACTERS or self._bytes > most_bytes:
            self.is_past = True
            raise TooLong

    @contextmanager
    def watching(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[ReplySize] = ContextVar("reply_size")


def current() -> ReplySize:
    return _current.get()


async def count_bytes(response: httpx2.Response) -> None:
    """An HTTP client's hook."""
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _Counted(response.stream, current())


@dataclass
class _Counted(httpx2.AsyncByteStream):
    stream: httpx2.AsyncByteStream
    size: ReplySize

    async def __aiter__(self) -> AsyncIterator[bytes]:
        tail = b""
        async for chunk in self.stream:
            self.size.is_done |= bool(_DONE.search(tail + chunk))
            tail = (tail + chunk)[-16:]
            self.size.add(bytes=len(chunk))
            yield chunk

    async def aclose(self) -> None:
        await self.stream.aclose()
