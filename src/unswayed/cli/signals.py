"""A pipeline's timeout or a closed terminal ends a command as Ctrl-C does, so that it cleans up."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import typer


@contextmanager
def as_interrupts() -> Iterator[None]:
    """Turns SIGTERM and SIGHUP into `KeyboardInterrupt`. The exit code still names the signal."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        # `timeout` signals twice, and the second must not cut the cleaning short.
        if len(received) == 1:
            raise KeyboardInterrupt

    def signal_again(lost: "sys.UnraisableHookArgs") -> None:
        """Python drops an exception that is raised inside a finaliser."""
        if lost.exc_type is KeyboardInterrupt and received:
            threading.Timer(0.05, os.kill, [os.getpid(), received.pop()]).start()
            received.clear()
        else:
            report(lost)

    with ExitStack() as restore:
        report, sys.unraisablehook = sys.unraisablehook, signal_again
        restore.callback(setattr, sys, "unraisablehook", report)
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
