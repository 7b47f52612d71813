"""Starting and stopping the child, and saying why it would not start."""

import asyncio
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from unswayed.errors import Invalid, Unavailable, UnswayedError
from unswayed.models.embedded import speed

# OpenMP's threads spin for milliseconds by default, and starve each other on a busy machine.
_WAITING = {"GOMP_SPINCOUNT": "2000"}


class Process:
    """llama.cpp's server on loopback."""

    def __init__(self) -> None:
        self.key = secrets.token_urlsafe(32)
        self.scratch = Path(tempfile.mkdtemp(prefix="unswayed-"))
        with (self.scratch / "log").open("wb") as log:
            self._child = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("child.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                env=_WAITING | dict(os.environ),
                # Ctrl-C at the terminal is for the parent to act on.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )

    async def load(self, path: Path, *, template: str, window: int, slots: int) -> str:
        """Serve the model at `path`, and give the server's address."""
        assert self._child.stdin and self._child.stdout
        orders = {
            "path": str(path),
            "template": template,
            "window": window,
            "slots": slots,
            "threads": speed.threads(),
            "key": self.key,
            "scratch": str(self.scratch),
        }
        with suppress(OSError):  # The log tells why a child died this early.
            self._child.stdin.write(f"{json.dumps(orders)}\n".encode())
        if address := await asyncio.to_thread(self._child.stdout.readline):
            return address.decode().strip()
        code = await asyncio.to_thread(self._child.wait)
        raise failure(path, code, (self.scratch / "log").read_text("utf-8", "replace"))

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    def stop(self) -> None:
        self._child.kill()
        with self._child:  # Closes the pipes, and waits.
            shutil.rmtree(self.scratch, ignore_errors=True)


def failure(path: Path, code: int, log: str) -> UnswayedError:
    """What to tell the user of a child that ended with `code` before it served."""
    if "libgomp" in log:
        return Unavailable(
            "The embedded model needs the system library libgomp. Install it with "
            "`apt install libgomp1` or `dnf install libgomp`, and try again."
        )
    if found := re.search(r"unknown model architecture: '(.*?)'", log):
        return Invalid(
            f"{path} has the architecture {found[1]}, which this llama.cpp does not know. "
            "Upgrade xllamacpp, or name another model."
        )
    if code == -4:
        return Unavailable(
            "This processor lacks instructions that the embedded model needs, such as AVX2. "
            "Build xllamacpp from source here, or name another model."
        )
    if code == -9 or "failed to allocate" in log:
        return Unavailable(
            f"There is not enough memory to load {path}. Free some, or name a smaller model."
        )
    if "failed to load model" in log:
        return Invalid(
            f"{path} is damaged, or is not a GGUF model. Name another file; or, if it was "
            "downloaded, delete it and try again."
        )
    last = log.strip().rpartition("\n")[2].rstrip(".") or f"exit code {code}"
    return Unavailable(
        f"The embedded model did not start: {last}. Reinstall xllamacpp, or name another model."
    )
