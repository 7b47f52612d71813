"""Work that a transaction leaves for later."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

JobKind = Literal["advance", "deadline", "remind", "deliver"]


@dataclass(frozen=True)
class Job:
    """A job may run twice, or for a transaction that never committed. So each one begins with a
    write, which waits for that transaction, and then does only what is due."""

    kind: JobKind
    subject: str
    at: datetime | None = None
    # The providers that a run calls. Runs that wait for one take no places from the others.
    providers: str = ""


class Dispatcher(Protocol):
    def enqueue(self, org: str, job: Job) -> None:
        """Called under the tenant's lock just before the commit, so no crash strands a job."""

    def committed(self, org: str, job: Job) -> None:
        """Called after the commit."""
