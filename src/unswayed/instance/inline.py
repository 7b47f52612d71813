"""Jobs for a command or a library call on the data folder, where no worker may be running."""

import asyncio
import logging
import threading
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from unswayed.errors import Unavailable
from unswayed.instance import commands, heartbeat
from unswayed.instance.instance import Instance
from unswayed.instance.queues import Queues
from unswayed.orgs.service import DEFAULT
from unswayed.proposals import record
from unswayed.runs import service as runs
from unswayed.runs.holder import Holder
from unswayed.settings import Settings
from unswayed.store.jobs import Job
from unswayed.store.stamps import new_id, now

# A delivery is tried here first. A worker sends it after this long, if that failed.
SECOND_TRY = timedelta(minutes=1)
# How often a command looks whether a run that another process holds has become free.
LOOK_SECONDS = 0.5


class Inline:
    """Runs and deliveries happen in this process. What must outlive it goes to the queues."""

    def __init__(self, settings: Settings, loop: asyncio.AbstractEventLoop) -> None:
        logging.getLogger("dbos").setLevel(logging.ERROR)
        self._id, self._loop = new_id(), loop
        self._queues = Queues(settings)
        self._tasks: dict[asyncio.Task[None], tuple[str, Job]] = {}
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._holders: set[str] = set()
        self._closing = threading.Event()
        self._keeper = threading.Thread(target=self._keep_watch, daemon=True)
        # Set when the database failed a run, which then could not even record that.
        self.broken: asyncio.Future[Unavailable] = loop.create_future()
        self.instance = Instance(settings, self)
        self.instance.is_command = True
        self._heartbeats = heartbeat.Heartbeats(self.instance.database)

    def enqueue(self, org: str, job: Job) -> None:
        if job.kind == "advance":
            self._holders.add(id := commands.holder_id(org, self._id))
            self._heartbeats.beat(id)
        else:
            self._queues.add(org, replace(job, at=job.at or now() + SECOND_TRY))

    def committed(self, org: str, job: Job) -> None:
        if job.at is None:
            self._loop.call_soon_threadsafe(self._start, org, job)

    def catch_up(self) -> None:
        """Handles passed deadlines and dead commands, which with no server nothing else would."""
        record.expire_overdue(self.instance.tenant(DEFAULT))
        self._beat()
        self._keeper.start()

    async def aclose(self) -> None:
        """Deliveries finish. Runs are left cancelled, to be retried from their saved calls."""
        cut = self._runs()
        for task, (_, job) in self._tasks.items():
            if job.kind == "advance":
                task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        try:
            await asyncio.to_thread(self._leave, cut)
        finally:
            await self.instance.aclose()
            self._queues.close()

    def _runs(self) -> dict[str, str]:
        """The runs that this command works on or waits for, each with its organisation."""
        jobs = self._tasks.copy().values()
        return {job.subject: org for org, job in jobs if job.kind == "advance"}

    def _start(self, org: str, job: Job) -> None:
        task = asyncio.create_task(self._do(org, job))
        self._tasks[task] = org, job
        task.add_done_callback(self._tasks.pop)

    async def _do(self, org: str, job: Job) -> None:
        id, is_taken = commands.holder_id(org, self._id), False

        def may_take(holder: str | None) -> bool:
            nonlocal is_taken
            is_taken = holder is not None and holder != id and self._is_at_work(holder)
            return not is_taken

        try:
            async with self._turns[job.subject]:
                while True:
                    await self.instance.do(job.kind, org, job.subject, Holder(id, may_take))
                    if not is_taken:
                        return
                    is_taken = False
                    await asyncio.sleep(LOOK_SECONDS)
        except Unavailable as error:
            if not self.broken.done():
                self.broken.set_result(error)

    def _is_at_work(self, holder: str) -> bool:
        process = holder if commands.is_command(holder) else self._queues.worker_of(holder)
        return process is not None and self._heartbeats.is_alive(process)

    def _keep_watch(self) -> None:
        while not self._closing.wait(heartbeat.BEAT.total_seconds()):
            with suppress(Unavailable):
                self._beat()

    def _beat(self) -> None:
        wanted = self._runs()
        for holder in self._holders.copy() if wanted else ():
            self._heartbeats.beat(holder)
        commands.interrupt(self.instance, self._heartbeats, self._heartbeats.silent(), but=wanted)

    def _leave(self, cut: dict[str, str]) -> None:
        self._closing.set()
        if self._keeper.is_alive():
            self._keeper.join()
        for id, org in cut.items():
            with self.instance.tenant(org).write() as tx:
                runs.hold_if_free(tx, id, commands.holder_id(org, self._id))
        commands.interrupt(self.instance, self._heartbeats, self._holders)
