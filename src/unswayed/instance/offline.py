"""An instance that does no work itself: every job waits in the queues for a worker."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager

from unswayed.instance.instance import Instance
from unswayed.instance.queues import Queues
from unswayed.settings import Settings
from unswayed.store.jobs import Job


class _ForWorkers(Queues):
    enqueue = Queues.add

    def committed(self, org: str, job: Job) -> None:
        """A worker finds it by polling."""


@contextmanager
def opened(settings: Settings) -> Iterator[Instance]:
    logging.getLogger("dbos").setLevel(logging.ERROR)
    with closing(_ForWorkers(settings)) as queues:
        instance = Instance(settings, queues)
        try:
            yield instance
        finally:
            asyncio.run(instance.aclose())
