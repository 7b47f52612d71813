"""Running a program under the guard, with none of our keys."""

import asyncio
import os
import re
import sys
from pathlib import Path

from unswayed.models.programs.job import Command, Job, Output

# What any program needs to find its files, its keyring and the network.
_HARMLESS = re.compile(
    r"HOME|USER|LOGNAME|LANG|LC_[A-Z]+|TZ|XDG_[A-Z]+_(HOME|DIR)|DBUS_SESSION_BUS_ADDRESS"
    r"|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(?i:(https?|all|no)_proxy)"
)
# The answer comes last, so of a longer output only the end is read.
MOST_BYTES = 4_000_000


async def run(job: Job, variables: dict[str, str], command: Command) -> Output:
    """If this is cancelled, the program and all that it started have ended when it returns."""
    job.save("stdin", command.stdin)
    guard = [sys.executable, "-I", "-S", str(Path(__file__).with_name("guard.py"))]
    paths = job.scratch / "stdout", job.scratch / "stderr"
    with paths[0].open("wb") as stdout, paths[1].open("wb") as stderr:
        process = await asyncio.create_subprocess_exec(
            *guard,
            job.scratch,
            job.executable,
            *command.arguments,
            stdin=asyncio.subprocess.PIPE,
            stdout=stdout,
            stderr=stderr,
            cwd=job.folder,
            env=_environment(job) | variables | command.variables,
            # Ctrl-C at the terminal is for us to act on.
            start_new_session=True,
        )
    assert process.stdin
    try:
        await process.wait()
    finally:
        process.stdin.close()
        code = await process.wait()
    return Output(code, *await asyncio.to_thread(lambda: [_end_of(path) for path in paths]))


def _environment(job: Job) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if _HARMLESS.fullmatch(name)}
    # A relative entry would be looked up among the files under review.
    path = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
    # Error reports with the whole prompt go to the temporary folder, so it ends with the call.
    return kept | {"PATH": path, "TMPDIR": str(job.scratch), "NO_COLOR": "1"}


def _end_of(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - MOST_BYTES, 0))
        return file.read(MOST_BYTES).decode(errors="replace")
