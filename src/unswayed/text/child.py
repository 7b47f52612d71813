"""Run a document's reader in a child process, which bounds what a small file can swell to."""

import gc
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import Any, Literal

from unswayed import errors
from unswayed.errors import Invalid, TooFast, TooLarge, Unavailable

CPU_SECONDS = 30
WALL_SECONDS = 120
MEMORY = 768 << 20
AT_ONCE = 2
WAITING = 22

_running = threading.Semaphore(AT_ONCE)
# Each upload that waits holds one of the server's 40 threads.
_admitted = threading.Semaphore(AT_ONCE + WAITING)


def run(
    module: str, *arguments: str, data: bytes, timeout: float | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Runs one of our modules as a program, with `data` as its input."""
    # With -P, no module is taken from the working folder, which may be the one under review.
    command = [sys.executable, "-P", "-m", module, *arguments]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    return subprocess.run(command, input=data, capture_output=True, timeout=timeout, env=env)


def extract(
    reader: Literal["pdf", "docx", "markdown"], name: str, data: bytes, longest: int
) -> tuple[str, str | None]:
    """The text and title that the module `reader` finds, if the text is at most `longest`."""
    too_large = TooLarge(
        f"{name} is too large: reading it takes more than {CPU_SECONDS} seconds or "
        f"{MEMORY >> 20} MB. Give a part of it."
    )
    if not _admitted.acquire(blocking=False):
        raise TooFast(f"{name} was not read: too many documents are waiting. Send it again soon.")
    try:
        with _running:
            limits = f"{CPU_SECONDS},{MEMORY},{longest}"
            done = run(__name__, reader, limits, data=data, timeout=WALL_SECONDS)
    except subprocess.TimeoutExpired:
        raise too_large from None
    finally:
        _admitted.release()
    if done.returncode < 0 or b"MemoryError" in done.stderr:
        raise too_large
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Unavailable(f"{name} was not read, because the reader did not start: {cause}")
    answer = json.loads(done.stdout)
    if "error" in answer:
        raise getattr(errors, answer["error"])(f"{name} {answer['detail']}")
    return answer["text"], answer["title"]


def _answer(reader: str, seconds: int, memory: int, longest: int) -> dict[str, Any]:
    module = import_module(f"unswayed.text.{reader}")
    if sys.platform != "win32":
        import resource

        for limit, value in ((resource.RLIMIT_CPU, seconds), (resource.RLIMIT_AS, memory)):
            with suppress(ValueError):  # A lower limit is set already, or macOS has none.
                resource.setrlimit(limit, (value, value))
    gc.set_threshold(200_000)  # At the default, most of a long table's time goes to collecting.
    try:
        text, title = module.extract(sys.stdin.buffer.read())
    except (Invalid, TooLarge) as error:
        return {"error": type(error).__name__, "detail": error.detail}
    except Exception as error:  # A broken file can raise nearly anything in a parser.
        if isinstance(error, MemoryError) or "out of memory" in str(error):  # The latter is expat.
            raise MemoryError from None
        detail = f"is damaged, or is not a {reader.upper()} file. Export it again."
        return {"error": "Invalid", "detail": detail}
    if len(text) > longest:
        detail = f"is too large: it has {len(text):,} characters, and the limit is {longest:,}."
        return {"error": "TooLarge", "detail": f"{detail} Give a part of it."}
    return {"text": text, "title": title}


if __name__ == "__main__":
    json.dump(_answer(sys.argv[1], *map(int, sys.argv[2].split(","))), sys.stdout)
