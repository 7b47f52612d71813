"""Runs each contender in a process of its own, against one model in another."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from benchmarks.engine.timing import WARM_UPS

CALLS = 11
# No contender may reach a provider, a tracing service or a database that the shell names.
ENVIRONMENT = {name: os.environ[name] for name in ("PATH", "HOME", "TMPDIR") if name in os.environ}


@dataclass
class Model:
    process: subprocess.Popen[str]
    url: str

    def calls_since_last(self) -> int:
        print(file=self.process.stdin, flush=True)
        return int(self.process.stdout.readline())


@contextmanager
def model() -> Iterator[Model]:
    serving = [sys.executable, "-m", "benchmarks.engine.model"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(serving, **pipes) as process:
        yield Model(process, process.stdout.readline().strip())


def measure(model: Model, name: str, python: str, singles: int, sizes: list[int]) -> dict[str, Any]:
    command = [python, "-m", "benchmarks.engine.timing", name, model.url, singles, *sizes]
    found = json.loads(subprocess.check_output(map(str, command), env=ENVIRONMENT))
    calls, due = model.calls_since_last(), CALLS * (WARM_UPS + singles + sum(sizes))
    if calls != due:
        print(f"{name} made {calls} calls, not {due}.", file=sys.stderr)
    return found
