"""A client for one command, which asks before a download and says how to go on after Ctrl-C."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import typer

from unswayed.cli.terminal import tell
from unswayed.client import Client
from unswayed.errors import UnswayedError

T = TypeVar("T")


class _NeedsDownload(Exception):
    pass


def _stop_for_download(name: str) -> None:
    raise _NeedsDownload(name)


def connect() -> Client:
    return Client(on_download=_stop_for_download)


def starting(start: Callable[[], T]) -> T:
    """Start a run. If it needs a model that is not here, fetch that first, with nothing saved."""
    while True:
        try:
            return start()
        except _NeedsDownload as needed:
            download(str(needed))


@contextmanager
def resumable(client: Client, id: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if client.is_local:
            tell(f"\nInterrupted. Every reply so far is saved. Go on with: unswayed retry {id}")
        else:
            tell(f"\nThe server goes on with it. See the result with: unswayed show {id}")
        raise typer.Exit(130) from None


def download(name: str) -> None:
    from unswayed.models.embedded import weights

    tell(weights.download_notice(name) or "")
    tell("To use another model, set UNSWAYED_MODEL, for example to ollama:NAME or openai:NAME.")
    at_terminal = sys.stdin.isatty() and sys.stderr.isatty()
    if at_terminal and not typer.confirm("Download it now?", default=True, err=True):
        raise UnswayedError("Nothing was downloaded, and nothing was started.")
    weights.fetch(name, progress=True)
