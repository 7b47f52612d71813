"""A process that takes jobs from the durable queues, and takes over from workers that died."""

import asyncio
import contextvars
import gc
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial

import stamina
from dbos import DBOS

from unswayed.errors import Unavailable
from unswayed.instance import commands, heartbeat, queues
from unswayed.instance.instance import Instance
from unswayed.orgs.service import DEFAULT
from unswayed.runs.holder import Holder
from unswayed.settings import Settings
from unswayed.store import postgres
from unswayed.store.jobs import Job, JobKind
from unswayed.store.outages import available, cause
from unswayed.store.stamps import new_id

RUNS_AT_ONCE = 2048
# For one organisation on one provider, so that its burst or its wait leaves room for the others.
RUNS_OF_A_KIND = 256
SHORT_JOBS_AT_ONCE = 1024
# How long a run waits for a database that is away, with the replies that it has paid for.
PATIENCE_SECONDS = 60.0
POLL_SECONDS = 0.25
SWEEP_SECONDS, SWEEP_MOST = 15.0, 1000
THREADS, CONNECTIONS = 32, 5

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, settings: Settings) -> None:
        self._id = new_id()
        self._queues = queues.Queues(settings)
        self._working = False
        self._jobs: dict[str, asyncio.Task[None]] = {}
        self.instance = Instance(settings, self)
        # A store from a newer release is refused here, before anything has been written to it.
        self.instance.tenant(DEFAULT)
        self._heartbeats = heartbeat.Heartbeats(self.instance.database)

    def enqueue(self, org: str, job: Job) -> None:
        self._queues.add(org, job)

    def committed(self, org: str, job: Job) -> None:
        if self._working and job.at is None:
            DBOS.wake_queue(queues.queue_of(job))

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        """Takes jobs while the block runs. DBOS is a singleton, so a process enters this once."""
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(THREADS))
        await asyncio.to_thread(self._prepare)
        self._launch()
        self._working = True
        # At its defaults the collector takes a fifth of a busy worker's time, in long pauses.
        gc.freeze()
        gc.set_threshold(20_000)
        # Threads of their own, so that a busy worker is not taken for dead.
        threads = ThreadPoolExecutor(3)
        chores = [
            asyncio.create_task(_repeat(threads, chore, seconds))
            for chore, seconds in (
                (self._beat, heartbeat.BEAT.total_seconds()),
                (self._sweep, SWEEP_SECONDS),
            )
        ]
        try:
            yield
        finally:
            self._working = False
            logging.getLogger("dbos").setLevel(logging.ERROR)  # It would warn of each job cut off.
            tasks = [*chores, *self._jobs.values()]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            await loop.run_in_executor(threads, partial(DBOS.destroy, destroy_registry=True))
            # DBOS lends the loop its own threads, and has taken them with it.
            loop.set_default_executor(ThreadPoolExecutor(THREADS))
            await asyncio.to_thread(threads.shutdown)
            with suppress(Unavailable):
                self._heartbeats.stop(self._id)
            await self.instance.aclose()
            self._queues.close()

    @available()
    def _prepare(self) -> None:
        register = partial(self._queues.open().register_queue, on_conflict="always_update")
        register(
            queues.RUNS,
            worker_concurrency=RUNS_AT_ONCE,
            partition_worker_concurrency=RUNS_OF_A_KIND,
            polling_interval_sec=POLL_SECONDS,
        )
        register(queues.SHORT_JOBS, worker_concurrency=SHORT_JOBS_AT_ONCE, partition_concurrency=1)
        self._heartbeats.beat(self._id)

    def _launch(self) -> None:
        DBOS(
            config={
                "name": queues.APPLICATION,
                "application_version": queues.VERSION,
                "system_database_url": self._queues.url,
                "sys_db_pool_size": CONNECTIONS,
                "sys_db_idle_transaction_timeout_sec": postgres.FROZEN_SECONDS,
                "run_migrations": False,
                "executor_id": self._id,
                "log_level": "WARNING",
                "max_executor_threads": THREADS,
            }
        )

        # It has no steps: a job finds what is due in the tenant's own tables.
        @DBOS.workflow(name=queues.WORKFLOW, max_recovery_attempts=None)
        async def job(kind: JobKind, org: str, subject: str) -> None:
            assert DBOS.workflow_id
            await self._see_through(DBOS.workflow_id, kind, org, subject)

        DBOS.launch()

    async def _see_through(self, id: str, kind: JobKind, org: str, subject: str) -> None:
        if earlier := self._jobs.get(id):
            earlier.cancel()  # This worker was taken for dead, and has got its own job back.
        # Outside the workflow's context, where DBOS would record what the job enqueues as steps.
        holder = Holder(id, partial(self._may_take, id), PATIENCE_SECONDS)
        work = self._do(holder, kind, org, subject)
        task = self._jobs[id] = asyncio.create_task(work, context=contextvars.Context())
        if not self._working:
            task.cancel()
        try:
            await task  # If it is cancelled, DBOS leaves the job unfinished, for the next worker.
        finally:
            if self._jobs.get(id) is task:
                del self._jobs[id]

    async def _do(self, holder: Holder, kind: JobKind, org: str, subject: str) -> None:
        async for attempt in stamina.retry_context(on=Unavailable, attempts=None, timeout=None):
            with attempt:
                await self.instance.do(kind, org, subject, holder)

    def _may_take(self, id: str, holder: str | None) -> bool:
        if holder and commands.is_command(holder) and self._heartbeats.is_alive(holder):
            return False
        unfinished = self._queues.unfinished([id, holder or id])
        return unfinished.get(id) == self._id and (holder == id or holder not in unfinished)

    def _beat(self) -> None:
        self._heartbeats.beat(self._id)
        silent = self._heartbeats.silent()
        commands.interrupt(self.instance, self._heartbeats, silent)
        if silent and self._queues.has_jobs(silent):
            DBOS.recover_workflows(silent)
        elif silent:
            self._heartbeats.forget(silent)

    def _sweep(self) -> None:
        while self._working and self._queues.sweep(SWEEP_MOST) == SWEEP_MOST:
            pass


async def _repeat(threads: ThreadPoolExecutor, chore: Callable[[], None], seconds: float) -> None:
    while True:
        try:
            await asyncio.get_running_loop().run_in_executor(threads, chore)
        except Exception as error:
            log.warning("A chore of the worker failed, and will be tried again: %s", cause(error))
        await asyncio.sleep(seconds)
