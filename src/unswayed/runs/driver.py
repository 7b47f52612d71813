"""Takes a run, has its protocol do what is due, and records how that ended."""

import asyncio
import logging
import traceback
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

import sqlalchemy as sa

from unswayed.errors import Unavailable, UnswayedError
from unswayed.models.gateway import Models
from unswayed.orgs import service as orgs
from unswayed.orgs.callers import Directory
from unswayed.runs import service
from unswayed.runs.run import Failed, Lost, Run, together
from unswayed.runs.tables import runs
from unswayed.store.tenant import Tx

Advance = Callable[[Run], Awaitable[None]]

WATCH_SECONDS = 1.0

log = logging.getLogger(__name__)

_CLAIM = (
    runs.update()
    .where(runs.c.id == sa.bindparam("run"), runs.c.status == "running")
    .values(epoch=runs.c.epoch + 1)
    .returning(runs)
)


async def drive(
    directory: Directory, models: Models, protocols: Mapping[str, Advance], org: str, id: str
) -> None:
    """The last claim wins. If the database fails, this raises, and the run can be driven again."""
    tenant = await asyncio.to_thread(directory.tenant, org)
    budget = (await asyncio.to_thread(orgs.find, directory, org)).monthly_budget

    def claim(tx: Tx) -> Run | None:
        row = tx.execute(_CLAIM, {"run": id}).mappings().first()
        return Run(tx, row, budget, tenant, directory.settings, models) if row else None

    if run := await tenant.writing(claim):
        with suppress(Lost):
            await together([_advance(run, protocols[run.kind]), _watch(run)])


async def _advance(run: Run, advance: Advance) -> None:
    error = None
    try:
        await advance(run)
    except (Lost, Unavailable):
        raise
    except (Failed, UnswayedError) as failure:
        error = str(failure)
    except Exception as fault:
        # An exception's message may quote a sealed opinion, so only its place is logged.
        place = "".join(traceback.format_tb(fault.__traceback__))
        log.error("Run %s stopped on %s:\n%s", run.id, type(fault).__name__, place)
        error = f"Unswayed met a fault of its own ({type(fault).__name__}). The log says where."

    def settle(tx: Tx) -> None:
        # If it was woken meanwhile, the job from that wake takes it from here.
        if tx.execute(sa.select(runs.c.wakes).where(runs.c.id == run.id)).scalar() == run.wakes:
            service.end(tx, run.id, "failed" if error else "finished", error)

    await run.write(settle)
    raise Lost  # which also ends the watch


async def _watch(run: Run) -> None:
    """Stops the calls in flight once the run is no longer ours."""
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        with suppress(Unavailable):
            await run.read(lambda tx: None)
