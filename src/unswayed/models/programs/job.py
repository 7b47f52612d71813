"""What is asked of a program, how it is started, and what it gives back."""

import json
import os
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from unswayed.models.calls import Reply

# The prompt is given as the system prompt, and this as the user's message. Each program searches
# that message for `@path` or `$skill`, and would attach the file.
START = "Do the task that ends your instructions."


@dataclass(frozen=True)
class Job:
    executable: Path
    # None leaves the choice to the program.
    model: str | None
    prompt: str
    schema: dict[str, Any] | None
    # Private to this call, and removed after it. The program's tools reach only `folder`.
    scratch: Path
    has_files: bool
    data_folder: Path

    @property
    def folder(self) -> Path:
        return self.scratch / "files"

    @property
    def model_option(self) -> list[str]:
        return ["--model", self.model] if self.model else []

    def save(self, name: str, text: str) -> str:
        """Writes a file in the scratch folder, and gives its path."""
        path = self.scratch / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode(errors="replace"))
        return str(path)


@dataclass(frozen=True)
class Command:
    arguments: list[str]
    stdin: str = ""
    variables: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Output:
    code: int
    stdout: str
    stderr: str


Runner = Callable[[Command], Awaitable[Output]]


class Adapter(Protocol):
    """A module that knows one program's options and output."""

    def set_up(self, job: Job) -> dict[str, str]:
        """The variables for each start. They lead to its login, and to no other secret."""

    async def command(self, job: Job, run: Runner) -> Command:
        """It may `run` the program first, and raises `Unavailable` if that cannot be confined."""

    def read(self, output: Output) -> Reply:
        """The answer and the usage. `error` holds the program's own words on a failure."""


def inherited(*variables: str) -> dict[str, str]:
    return {name: os.environ[name] for name in variables if name in os.environ}


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """The objects that begin a line, among whatever else a program prints."""
    decoder, text, end = json.JSONDecoder(), f"\n{text}", 0
    while (start := text.find("\n{", end)) >= 0:
        try:
            value, end = decoder.raw_decode(text, start + 1)
        except (ValueError, RecursionError):
            end = start + 1
        else:
            yield value
