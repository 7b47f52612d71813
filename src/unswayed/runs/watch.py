"""Stops a run's calls in flight once it is no longer ours. One query watches all of a tenant's."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import sqlalchemy as sa

from unswayed.errors import Unavailable
from unswayed.runs.run import Lost, Run
from unswayed.runs.tables import runs
from unswayed.store.tenant import Tenant, Tx

WATCH_SECONDS = 1.0

_EPOCHS = sa.select(runs.c.id, runs.c.epoch).where(
    runs.c.id.in_(sa.bindparam("ids", expanding=True))
)


class _Watch:
    def __init__(self, tenant: Tenant) -> None:
        self.held: dict[Run, asyncio.Timeout] = {}
        self.task = asyncio.create_task(self._keep(tenant))

    async def _keep(self, tenant: Tenant) -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            with suppress(Unavailable):
                await self._look(tenant, list(self.held))

    async def _look(self, tenant: Tenant, held: list[Run]) -> None:
        def epochs(tx: Tx) -> dict[str, int]:
            return dict(tx.execute(_EPOCHS, {"ids": [run.id for run in held]}).all())

        found = await tenant.reading(epochs)
        for run in held:
            cutoff = self.held.get(run)
            if cutoff and found.get(run.id) != run.epoch and not cutoff.expired():
                cutoff.reschedule(0)


_watches: dict[Tenant, _Watch] = {}


@asynccontextmanager
async def watching(run: Run) -> AsyncIterator[None]:
    """Raises `Lost` in the block once the run is cancelled, deleted or taken over."""
    watch = _watches[run.tenant] = _watches.get(run.tenant) or _Watch(run.tenant)
    try:
        async with asyncio.timeout(None) as watch.held[run]:
            yield
    except TimeoutError:
        raise Lost from None
    finally:
        del watch.held[run]
        if not watch.held:
            _watches.pop(run.tenant).task.cancel()
