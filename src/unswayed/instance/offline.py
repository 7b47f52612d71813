"""An instance that does no work itself: every job waits in the queues for a worker."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from unswayed.errors import NotFound
from unswayed.instance.instance import Instance
from unswayed.instance.queues import Queues
from unswayed.settings import Settings
from unswayed.store import databases
from unswayed.store.jobs import Job


class _ForWorkers(Queues):
    enqueue = Queues.add

    def committed(self, org: str, job: Job) -> None:
        """A worker finds it by polling."""


def existing(settings: Settings) -> AbstractContextManager[Instance]:
    """As `opened`, but where there is no instance it makes none."""
    url = settings.database_url.get_secret_value() if settings.database_url else None
    if not databases.holds_instance(settings.home, url):
        place, variable = ("this database", "DATABASE_URL") if url else (settings.home, "HOME")
        raise NotFound(f"There is no Unswayed data in {place}. Check UNSWAYED_{variable}.")
    return opened(settings)


@contextmanager
def opened(settings: Settings) -> Iterator[Instance]:
    logging.getLogger("dbos").setLevel(logging.ERROR)
    with closing(_ForWorkers(settings)) as queues:
        instance = Instance(settings, queues)
        try:
            yield instance
        finally:
            asyncio.run(instance.aclose())
