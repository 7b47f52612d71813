"""Runs one command, and ends its process group when it exits or when our stdin closes.

The pipe closes however the parent dies, SIGKILL included. This runs as a script, so it imports
nothing of the package: `guard.py SCRATCH COMMAND...`.
"""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path


def main(scratch: str, *command: str) -> int:
    with Path(scratch, "stdin").open("rb") as stdin:
        child = subprocess.Popen(command, stdin=stdin, start_new_session=True)
    abandoned = threading.Event()

    def end(*_: object) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)

    def watch() -> None:
        os.read(0, 1)
        abandoned.set()
        end()

    signal.signal(signal.SIGTERM, end)
    threading.Thread(target=watch, daemon=True).start()
    code = child.wait()
    end()
    if abandoned.is_set():
        shutil.rmtree(scratch, ignore_errors=True)
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
