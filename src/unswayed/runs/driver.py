"""Takes a run, has its protocol do what is due, and records how that ended."""

import asyncio
import logging
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress

import sqlalchemy as sa

from unswayed import traces
from unswayed.errors import Unavailable, UnswayedError
from unswayed.models.gateway import Models
from unswayed.orgs.callers import Directory
from unswayed.runs import service
from unswayed.runs.holder import Holder
from unswayed.runs.run import Failed, Incomplete, Lost, Run
from unswayed.runs.tables import runs
from unswayed.runs.watch import watching
from unswayed.store.tenant import Tx

Advance = Callable[[Run], Awaitable[None]]

log = logging.getLogger(__name__)

_THIS = runs.c.id == sa.bindparam("run")
_RUNNING = sa.select(runs).where(_THIS, runs.c.status == "running")
_CLAIM = runs.update().where(_THIS)
_WAKES = sa.select(runs.c.wakes).where(_THIS)


async def drive(
    directory: Directory,
    models: Models,
    advance: Advance,
    org: str,
    id: str,
    holder: Holder,
) -> None:
    """Claim the run and do what is due. If the database fails, it can be driven again."""
    tenant = await asyncio.to_thread(directory.tenant, org)

    def claim(tx: Tx) -> Run | None:
        row = tx.execute(_RUNNING, {"run": id}).mappings().first()
        # A first claim displaces nobody, so it need not ask.
        if row is None or (row["epoch"] and not holder.may_take(row["holder"])):
            return None
        taken = {"epoch": row["epoch"] + 1, "holder": holder.id}
        tx.execute(_CLAIM, {"run": id} | taken)
        return Run(tx, {**row, **taken}, directory, tenant, models, holder.patience)

    facts: dict[str, traces.Fact] = {"unswayed.org": org, "unswayed.run": id}
    while run := await tenant.writing(claim):
        with traces.activity(f"advance {run.kind}", facts), suppress(Lost):
            async with watching(run):
                if not await _advance(run, advance):
                    continue
        return


async def _advance(run: Run, advance: Advance) -> bool:
    """Runs the protocol once, and says whether the run has ended."""
    error, is_finished = None, False
    try:
        await advance(run)
    except (Lost, Unavailable):
        raise
    except Incomplete as lack:
        error, is_finished = str(lack), True
    except (Failed, UnswayedError) as failure:
        error = str(failure)
    except Exception as fault:
        # An exception's message may quote a sealed opinion, so only its place is logged.
        place = "".join(traceback.format_tb(fault.__traceback__))
        log.error("Run %s stopped on %s:\n%s", run.id, type(fault).__name__, place)
        error = f"Unswayed met a fault of its own ({type(fault).__name__}). The log says where."

    def settle(tx: Tx) -> bool:
        was_woken = tx.execute(_WAKES, {"run": run.id}).scalar() != run.wakes
        if not was_woken:
            service.end(tx, run.id, "failed" if error and not is_finished else "finished", error)
        return not was_woken

    return await run.write(settle)
