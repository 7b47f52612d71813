"""The durable queues, as any process that adds to them sees them."""

import threading
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from unswayed.errors import Unavailable
from unswayed.settings import Settings
from unswayed.store import postgres, sqlite
from unswayed.store.jobs import Job
from unswayed.store.outages import available, cause
from unswayed.store.stamps import new_id, now

if TYPE_CHECKING:
    from dbos import DBOSClient, EnqueueOptions

APPLICATION = "unswayed"
# DBOS runs only the work of its own version, so a new one here would strand every stored job.
VERSION = "1"
WORKFLOW = "job"
# Stored jobs name their queue.
RUNS, SHORT_JOBS = "runs", "errands"
CONNECTIONS = 3

_BARE: dict[str, Any] = {"name": WORKFLOW, "load_input": False, "load_output": False}


def queue_of(job: Job) -> str:
    """Deadlines and deliveries have a queue of their own, so that no run holds them up."""
    return RUNS if job.kind == "advance" else SHORT_JOBS


class Queues:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._file = settings.home / "jobs.db"
        self._client: DBOSClient | None = None
        self._opening = threading.Lock()

    @cached_property
    def url(self) -> str:
        url = sa.URL.create("sqlite", database=str(self._file))
        if given := self._settings.database_url:
            url = postgres.checked(given.get_secret_value()).set(drivername="postgresql")
        return url.render_as_string(hide_password=False)

    def open(self) -> "DBOSClient":
        # DBOS takes most of a second to import, which a command that only reads need not pay.
        from dbos import DBOS, DBOSClient

        with self._opening, available():
            if self._client is None:
                if self._settings.database_url:
                    try:
                        DBOS.migrate(self.url)
                    except sa.exc.ProgrammingError as error:
                        raise Unavailable(
                            f"Cannot set up the job queues: {cause(error)}. "
                            "Let this user own the schema dbos, or create it."
                        ) from error
                else:
                    with sqlite.setting_up(self._file):
                        DBOS.migrate(self.url)
                self._client = DBOSClient(
                    system_database_url=self.url,
                    system_database_pool_size=CONNECTIONS,
                    sys_db_idle_transaction_timeout_sec=postgres.FROZEN_SECONDS,
                    application_name=APPLICATION,
                    retry_connection_errors=False,
                )
            return self._client

    def add(self, org: str, job: Job) -> None:
        partition = job.providers if job.kind == "advance" else job.subject
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "workflow_id": new_id(),
            "queue_name": queue_of(job),
            "app_version": VERSION,
            "queue_partition_key": f"{org}/{partition}",
        }
        if job.at and (delay := (job.at - now()).total_seconds()) > 0:
            options["delay_seconds"] = delay
        with available():
            self.open().enqueue(options, job.kind, org, job.subject)

    def unfinished(self, ids: list[str]) -> dict[str, str | None]:
        """Each with the worker that has it, or None if it waits for one."""
        with available():
            found = self.open().list_workflows(
                workflow_ids=ids, status=["ENQUEUED", "PENDING"], **_BARE
            )
        return {
            job.workflow_id: job.executor_id if job.status == "PENDING" else None for job in found
        }

    def worker_of(self, id: str) -> str | None:
        return self.unfinished([id]).get(id)

    def has_jobs(self, workers: list[str]) -> bool:
        with available():
            found = self.open().list_workflows(
                executor_id=workers, status="PENDING", limit=1, **_BARE
            )
        return bool(found)

    def sweep(self, most: int) -> int:
        """Deletes finished jobs, since the record of what they did is the tenant's."""
        with available():
            found = self.open().list_workflows(status=["SUCCESS", "ERROR"], limit=most, **_BARE)
            if found:
                self.open().delete_workflows([job.workflow_id for job in found])
        return len(found)

    def close(self) -> None:
        if self._client:
            self._client.destroy()
