"""A command on the data folder as the holder of runs.

No worker goes on with the runs of one that died: its models may have had other servers and keys.
"""

from collections.abc import Collection, Iterable
from datetime import timedelta

from unswayed.instance.heartbeat import Heartbeats
from unswayed.orgs.callers import Directory
from unswayed.runs import service as runs

_PREFIX = "command/"


def holder_id(org: str, process: str) -> str:
    """It names the organisation, so that whoever finds it dead knows where its runs are."""
    return f"{_PREFIX}{org}/{process}"


def is_command(holder: str) -> bool:
    return holder.startswith(_PREFIX)


def interrupt(
    directory: Directory, heartbeats: Heartbeats, gone: Iterable[str], *, but: Collection[str] = ()
) -> None:
    """Marks the runs that these commands held, `but` those that the caller is about to take."""
    for command in filter(is_command, gone):
        with directory.tenant(command.split("/")[1]).write() as tx:
            runs.interrupt(tx, command, but=but)
        if not but:
            heartbeats.forget([command], silent_for=timedelta())
