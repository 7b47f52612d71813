"""A pipeline's timeout or a closed terminal ends a command as Ctrl-C does, so that it cleans up."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import typer


@contextmanager
def as_interrupts() -> Iterator[None]:
    """Turns SIGTERM and SIGHUP into `KeyboardInterrupt`. The exit code still names the signal."""
    received = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        # `timeout` signals twice, and the second must not cut the cleaning short.
        if len(received) == 1:
            raise KeyboardInterrupt

    with ExitStack() as restore:
        for number in _endings():
            restore.callback(signal.signal, number, signal.signal(number, interrupt))
        try:
            yield
        except (KeyboardInterrupt, typer.Exit):
            if received:
                raise typer.Exit(128 + received[0]) from None
            raise


def _endings() -> list[signal.Signals]:
    """Windows has no SIGHUP, `nohup` ignores it, and only the main thread can handle a signal."""
    if threading.current_thread() is not threading.main_thread():
        return []
    named = (number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP"))
    return [number for number in named if signal.getsignal(number) == signal.SIG_DFL]
