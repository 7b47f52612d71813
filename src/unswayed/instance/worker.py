"""A process that takes jobs from the durable queues, and takes over from workers that died."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import stamina
from dbos import DBOS

from unswayed.errors import Unavailable
from unswayed.instance import heartbeat, queues
from unswayed.instance.instance import Instance
from unswayed.settings import Settings
from unswayed.store.jobs import Job, JobKind
from unswayed.store.stamps import new_id

RUNS_AT_ONCE = 256
ERRANDS_AT_ONCE = 32

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, settings: Settings) -> None:
        self._id = new_id()
        self._queues = queues.Queues(settings)
        self._working = False
        self._jobs: set[asyncio.Task[None]] = set()
        self.instance = Instance(settings, self)

    def enqueue(self, org: str, job: Job) -> None:
        self._queues.add(org, job)

    def committed(self, org: str, job: Job) -> None:
        if self._working and job.at is None:
            DBOS.wake_queue(queues.queue_of(job))

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        """DBOS is a singleton, so a process enters this once."""
        await asyncio.to_thread(self._queues.open)
        await asyncio.to_thread(heartbeat.beat, self.instance.database, self._id)
        await self._launch()
        self._working = True
        beating = asyncio.create_task(self._beat())
        try:
            yield
        finally:
            self._working = False
            beating.cancel()
            # First, so that DBOS takes the jobs cut off below for unfinished, not for failed.
            DBOS.destroy(destroy_registry=True)
            for job in self._jobs:
                job.cancel()
            with suppress(Unavailable):
                heartbeat.stop(self.instance.database, self._id)
            await self.instance.aclose()
            self._queues.close()

    async def _launch(self) -> None:
        DBOS(
            config={
                "name": queues.APPLICATION,
                "application_version": queues.VERSION,
                "system_database_url": self._queues.url,
                "executor_id": self._id,
                "log_level": "WARNING",
                "max_executor_threads": 32,
            }
        )

        @DBOS.step(name="do")
        async def do(kind: JobKind, org: str, subject: str) -> None:
            await self._do(kind, org, subject)

        @DBOS.workflow(name=queues.WORKFLOW)
        async def job(kind: JobKind, org: str, subject: str) -> None:
            await do(kind, org, subject)

        DBOS.launch()
        for queue, at_once in ((queues.RUNS, RUNS_AT_ONCE), (queues.ERRANDS, ERRANDS_AT_ONCE)):
            await DBOS.register_queue_async(
                queue, partition_concurrency=1, worker_concurrency=at_once
            )

    async def _do(self, kind: JobKind, org: str, subject: str) -> None:
        task = asyncio.current_task()
        assert task
        self._jobs.add(task)
        task.add_done_callback(self._jobs.discard)
        async for attempt in stamina.retry_context(on=Unavailable, attempts=None, timeout=86_400):
            with attempt:
                await self.instance.do(kind, org, subject)

    async def _beat(self) -> None:
        database = self.instance.database
        while True:
            try:
                await asyncio.to_thread(heartbeat.beat, database, self._id)
                if dead := await asyncio.to_thread(heartbeat.dead, database):
                    await DBOS.recover_workflows_async(dead)
                    await asyncio.to_thread(heartbeat.forget, database, dead)
            except Exception as error:
                log.warning("The heartbeat failed, and will try again: %s", error)
            await asyncio.sleep(heartbeat.BEAT.total_seconds())
