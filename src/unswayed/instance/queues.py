"""The durable queues, as any process that adds to them sees them."""

import sqlite3
import threading
from contextlib import closing
from typing import TYPE_CHECKING

import sqlalchemy as sa
from filelock import FileLock

from unswayed.settings import Settings
from unswayed.store.databases import available
from unswayed.store.jobs import Job
from unswayed.store.stamps import new_id, now

if TYPE_CHECKING:
    from dbos import DBOSClient, EnqueueOptions

APPLICATION = "unswayed"
# DBOS runs only the work of its own version, so a new one here would strand every stored job.
VERSION = "1"
WORKFLOW = "job"
RUNS, ERRANDS = "runs", "errands"


def queue_of(job: Job) -> str:
    """Deadlines and deliveries have a queue of their own, so that no run holds them up."""
    return RUNS if job.kind == "advance" else ERRANDS


class Queues:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._client: DBOSClient | None = None
        self._opening = threading.Lock()

    @property
    def url(self) -> str:
        if url := self._settings.database_url:
            return "postgresql://" + url.get_secret_value().partition("://")[2]
        file = self._settings.home / "jobs.db"
        return sa.URL.create("sqlite", database=str(file)).render_as_string()

    def open(self) -> "DBOSClient":
        # DBOS takes most of a second to import, which a command that only reads need not pay.
        from dbos import DBOS, DBOSClient

        with self._opening, available():
            if self._client is None:
                if self._settings.database_url:
                    DBOS.migrate(self.url)
                else:
                    with FileLock(self._settings.home / "migrate.lock"):
                        with closing(sqlite3.connect(self._settings.home / "jobs.db")) as jobs:
                            jobs.execute("PRAGMA journal_mode=WAL")
                        DBOS.migrate(self.url)
                self._client = DBOSClient(
                    system_database_url=self.url,
                    application_name=APPLICATION,
                    retry_connection_errors=False,
                )
            return self._client

    def add(self, org: str, job: Job) -> None:
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "workflow_id": new_id(),
            "queue_name": queue_of(job),
            "app_version": VERSION,
            "queue_partition_key": f"{org}/{job.subject}",
        }
        if job.at and (delay := (job.at - now()).total_seconds()) > 0:
            options["delay_seconds"] = delay
        with available():
            self.open().enqueue(options, job.kind, org, job.subject)

    def close(self) -> None:
        if self._client:
            self._client.destroy()
