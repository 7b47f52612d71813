"""`unswayed serve` on a PostgreSQL that syncs its commits. The server is the one worker."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

from benchmarks.engine import with_unswayed
from benchmarks.engine.timing import Contender
from tests.postgres import Cluster
from tests.servers import Process


@asynccontextmanager
async def contender(url: str, folder: str, more_workers: int = 0) -> AsyncIterator[Contender]:
    with Cluster(durable=True) as cluster, ExitStack() as workers:
        store = {"UNSWAYED_DATABASE_URL": cluster.empty_database()}
        env = with_unswayed.environment(url, folder) | store
        async with with_unswayed.serving(env) as server:
            for _ in range(more_workers):
                (worker := Process(env, "worker")).start()
                workers.callback(worker.kill)
            yield server
