"""A stopped council or debate waits for its author until it is retried, dismissed or deleted."""

import sqlalchemy as sa

from unswayed.councils.tables import councils
from unswayed.debates.tables import debates
from unswayed.errors import NotFound
from unswayed.inbox.resources import StoppedRun
from unswayed.orgs.callers import Caller
from unswayed.runs.tables import runs
from unswayed.runs.visibility import own_ids, seen_by
from unswayed.store.paging import Page, Paging
from unswayed.store.tables import events

_DISMISSED = "run.dismissed"
_TITLE = sa.func.substr(sa.func.coalesce(councils.c.question, debates.c.topic), 1, 200)
# A run that is retried and stops again has a later event, and so comes back.
_LAST_EVENT = (
    sa.select(events.c.name)
    .where(events.c.subject == runs.c.id, ~events.c.name.endswith(".moved"))
    .order_by(events.c.id.desc())
    .limit(1)
    .scalar_subquery()
)
_STOPPED = (
    sa.select(runs.c.id, runs.c.kind, runs.c.error, _TITLE.label("title"), runs.c.created_at)
    .outerjoin_from(runs, councils)
    .outerjoin_from(runs, debates)
    .where(
        runs.c.status.in_(["failed", "cancelled"]),
        runs.c.kind != "proposal",
        _LAST_EVENT != _DISMISSED,
    )
)


def stopped_runs(caller: Caller, paging: Paging) -> Page[StoppedRun]:
    """Newest first."""
    with caller.tenant.read() as tx:
        rows = tx.execute(paging.of(_mine(caller), runs.c.id)).mappings()
        return paging.page([StoppedRun(**row) for row in rows])


def count_stopped_runs(caller: Caller, after: str) -> int:
    rest = _mine(caller).where(runs.c.id < after).subquery()
    with caller.tenant.read() as tx:
        return tx.execute(sa.select(sa.func.count()).select_from(rest)).scalar_one()


def dismiss(caller: Caller, id: str) -> None:
    with caller.tenant.write() as tx:
        if not tx.execute(_mine(caller).where(runs.c.id == id)).first():
            raise NotFound(f"Your inbox has no stopped council or debate {id!r}.")
        tx.emit(_DISMISSED, id, by=caller.agent.id)


def _mine(caller: Caller) -> sa.Select[tuple[object, ...]]:
    """Leaves out those that the caller stopped on purpose."""
    is_mine = runs.c.created_by.in_(own_ids(caller.agent))
    not_by_me = runs.c.error.is_distinct_from(f"Cancelled by {caller.agent.name}.")
    return _STOPPED.where(is_mine, seen_by(caller.agent), not_by_me)
