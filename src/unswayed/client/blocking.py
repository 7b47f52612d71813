"""The sync client is the async one on a thread of its own, so it also works in a notebook."""

import asyncio
import functools
import threading
import weakref
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from typing import Any, ClassVar, Concatenate, ParamSpec, Self, TypeVar

from unswayed.client.calls import AsyncCalls

P = ParamSpec("P")
T = TypeVar("T")


def blocking(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[Any, P], T]:
    @functools.wraps(method)
    def call(self: "Calls", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return _wait(self._loop, method(self._async, *args, **kwargs))

    return call


def iterating(
    method: Callable[Concatenate[Any, P], AsyncGenerator[T]],
) -> Callable[Concatenate[Any, P], Generator[T]]:
    @functools.wraps(method)
    def call(self: "Calls", /, *args: P.args, **kwargs: P.kwargs) -> Generator[T]:
        items = method(self._async, *args, **kwargs)

        async def step() -> list[T]:
            async for item in items:
                return [item]
            return []

        # If the caller stops early, the loop closes `items` once nothing refers to it.
        while found := _wait(self._loop, step()):
            yield found[0]

    return call


class Calls:
    _twin: ClassVar[type[AsyncCalls]]

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        on_download: Callable[[str], None] | None = None,
    ) -> None:
        """With no URL here or in UNSWAYED_URL, the client works on the data folder.

        There, `on_download` is told a model's name before it is fetched.
        """
        self._async = self._twin(url, key, on_download=on_download)
        self.is_local = self._async.is_local
        self._loop = asyncio.new_event_loop()
        thread = threading.Thread(target=_run, args=[self._loop], name="unswayed", daemon=True)
        thread.start()
        self._close = weakref.finalize(self, _close, self._async, self._loop, thread)
        # At exit no thread can start, which closing needs. The process is going anyway.
        self._close.atexit = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """On the data folder this interrupts unfinished runs, which `retry` resumes."""
        self._close()


def _run(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop):
        loop.run_forever()


def _wait(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    future = asyncio.run_coroutine_threadsafe(work, loop)
    try:
        return future.result()
    finally:
        future.cancel()


def _close(client: AsyncCalls, loop: asyncio.AbstractEventLoop, thread: threading.Thread) -> None:
    closing = asyncio.run_coroutine_threadsafe(client.aclose(), loop)
    closing.add_done_callback(lambda _: loop.call_soon_threadsafe(loop.stop))
    # The garbage collector may call this on the loop's own thread.
    if threading.current_thread() is not thread:
        closing.result()
