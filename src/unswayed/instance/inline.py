"""Jobs for a command or a library call on the data folder, where no worker may be running."""

import asyncio
import logging
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta

from unswayed.errors import Unavailable
from unswayed.instance.instance import Instance
from unswayed.instance.queues import Queues
from unswayed.orgs.service import DEFAULT
from unswayed.proposals import record
from unswayed.runs import service as runs
from unswayed.settings import Settings
from unswayed.store.jobs import Job
from unswayed.store.stamps import now
from unswayed.store.tenant import Tx

# A delivery is tried here first. A worker sends it after this long, if that failed.
HEAD_START = timedelta(minutes=1)


class Inline:
    """Runs and deliveries happen in this process. What must outlive it goes to the queues."""

    def __init__(self, settings: Settings, loop: asyncio.AbstractEventLoop) -> None:
        logging.getLogger("dbos").setLevel(logging.ERROR)
        self._loop = loop
        self._queues = Queues(settings)
        self._tasks: dict[asyncio.Task[None], tuple[str, Job]] = {}
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        # Set when the database failed a run, which then could not even record that.
        self.broken: asyncio.Future[Unavailable] = loop.create_future()
        self.instance = Instance(settings, self)

    def enqueue(self, org: str, job: Job) -> None:
        if job.kind != "advance":
            self._queues.add(org, replace(job, at=job.at or now() + HEAD_START))

    def committed(self, org: str, job: Job) -> None:
        if job.at is None:
            self._loop.call_soon_threadsafe(self._start, org, job)

    def catch_up(self) -> None:
        """With no server, nothing else would notice the deadlines that have passed."""
        record.expire_overdue(self.instance.tenant(DEFAULT))

    async def aclose(self) -> None:
        """Deliveries finish. Runs are left cancelled, to be retried from their saved calls."""
        cut = {(org, job.subject) for org, job in self._tasks.values() if job.kind == "advance"}
        for task, (_, job) in self._tasks.items():
            if job.kind == "advance":
                task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        try:
            for org, id in cut:
                await self._interrupt(org, id)
        finally:
            await self.instance.aclose()
            self._queues.close()

    def _start(self, org: str, job: Job) -> None:
        task = asyncio.create_task(self._do(org, job))
        self._tasks[task] = org, job
        task.add_done_callback(self._tasks.pop)

    async def _do(self, org: str, job: Job) -> None:
        try:
            async with self._turns[job.subject]:
                await self.instance.do(job.kind, org, job.subject)
        except Unavailable as error:
            if not self.broken.done():
                self.broken.set_result(error)

    async def _interrupt(self, org: str, id: str) -> None:
        def interrupt(tx: Tx) -> None:
            if (state := runs.states(tx, [id]).get(id)) and state.status == "running":
                runs.end(tx, id, "cancelled", "It was interrupted.")

        await self.instance.tenant(org).writing(interrupt)
