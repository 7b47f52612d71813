"""Model work that leaves no record, such as a chat's title or a debate's cast."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Final

import sqlalchemy as sa

from unswayed.models.gateway import Models
from unswayed.orgs.callers import Caller
from unswayed.runs import service
from unswayed.runs.run import Run
from unswayed.runs.tables import runs
from unswayed.store.tenant import Tx

# A task's run that is this old was left by a process that died. It holds no text.
_ABANDONED_AFTER = timedelta(hours=2)
_KIND: Final = "task"
_MOST_CALLS = 2


@asynccontextmanager
async def passing_run(
    caller: Caller, models: Models, id: str, model: str, max_cost: float | None = None
) -> AsyncIterator[Run]:
    """A run of its own, which checks and charges its calls, and is then deleted."""

    def begin(tx: Tx) -> Run:
        service.create(
            tx,
            id,
            _KIND,
            by=caller.agent.id,
            max_calls=_MOST_CALLS,
            max_cost=max_cost,
            start=False,
            models=[model],
        )
        row = tx.execute(sa.select(runs).where(runs.c.id == id)).mappings().one()
        return Run(tx, row, caller.directory, caller.tenant, models)

    def forget(tx: Tx) -> None:
        is_over = (runs.c.id == id) | (runs.c.created_at < tx.now - _ABANDONED_AFTER)
        tx.execute(runs.delete().where(runs.c.kind == _KIND, is_over))

    try:
        yield await caller.tenant.writing(begin)
    finally:
        await asyncio.shield(caller.tenant.writing(forget))
