"""Starting, waking, stopping and retrying runs."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Literal

import sqlalchemy as sa

from unswayed.errors import Conflict, NotFound
from unswayed.orgs import allowance
from unswayed.orgs.callers import Caller
from unswayed.orgs.resources import Agent
from unswayed.runs import visibility
from unswayed.runs.resources import Retry, RunKind, RunState, RunStatus, Usage
from unswayed.runs.tables import calls, runs
from unswayed.store.jobs import Job
from unswayed.store.tables import events
from unswayed.store.tenant import Tx

_NEW = runs.insert()
_END = (
    runs.update()
    .where(runs.c.id == sa.bindparam("run"))
    .values(holder=None, epoch=runs.c.epoch + 1)
    .returning(runs.c.kind)
)
_IDS = sa.bindparam("ids", type_=sa.Text, expanding=True)
_LATEST = sa.select(sa.func.max(events.c.id)).where(events.c.subject == runs.c.id)
_STATES = sa.select(runs, sa.func.coalesce(_LATEST.scalar_subquery(), 0).label("last_event")).where(
    runs.c.id.in_(_IDS), runs.c.kind != "task"
)
_USAGE = (
    sa.select(
        calls.c.run_id,
        calls.c.stage,
        sa.func.count().label("calls"),
        sa.func.count(calls.c.cost).label("priced"),
        *(sa.func.sum(c).label(c.name) for c in calls.c["input_tokens", "output_tokens", "cost"]),
    )
    .join(runs)
    .where(calls.c.run_id.in_(_IDS), calls.c.open_in.is_distinct_from(runs.c.epoch))
    .group_by(calls.c.run_id, calls.c.stage)
    .order_by(calls.c.run_id, calls.c.stage)
)


def create(
    tx: Tx,
    id: str,
    kind: RunKind | Literal["task"],
    *,
    by: str,
    max_calls: int,
    max_cost: float | None,
    start: bool = True,
    models: Iterable[str] = (),
    project_id: str | None = None,
) -> None:
    """Every proposal, debate and council has one. Its own rows may refer to `runs.id`."""
    row = {"id": id, "kind": kind, "created_by": by, "max_calls": max_calls, "max_cost": max_cost}
    row |= {"status": "running" if start else "finished", "models": (chosen := sorted({*models}))}
    row |= {"created_at": tx.now, "project_id": project_id}
    tx.execute(_NEW, row | {"epoch": 0, "wakes": 0, "retries": 0})
    if start:
        tx.later(job(id, chosen))


def job(id: str, models: Iterable[str]) -> Job:
    providers = {model.partition(":")[0] for model in models}
    return Job("advance", id, providers=",".join(sorted(providers)))


def set_cap(tx: Tx, id: str, max_cost: float | None) -> None:
    """With None, the cap stays as it is."""
    if max_cost is not None:
        tx.execute(runs.update().where(runs.c.id == id).values(max_cost=max_cost))


def set_models(tx: Tx, id: str, models: Iterable[str]) -> None:
    tx.execute(runs.update().where(runs.c.id == id).values(models=sorted({*models})))


def charged(tx: Tx, id: str) -> float:
    """The dollars that the cap is held against. Unlike the cost, they are always known."""
    query = sa.select(sa.func.sum(calls.c.charged)).where(calls.c.run_id == id)
    return float(tx.execute(query).scalar() or 0)


def wake(tx: Tx, id: str, *, more_calls: int = 0) -> None:
    """Has the run look for work that is due. If its holder is gone, it is taken over."""
    models = tx.execute(
        runs.update()
        .where(runs.c.id == id)
        .values(
            status="running",
            error=None,
            wakes=runs.c.wakes + 1,
            max_calls=runs.c.max_calls + more_calls,
        )
        .returning(runs.c.models)
    ).scalar_one()
    tx.later(job(id, models))


def end(tx: Tx, id: str, status: RunStatus, error: str | None = None) -> None:
    """Ends the run, so that its holder can write no more. All who see it can read `error`."""
    kind = tx.execute(_END, {"run": id, "status": status, "error": error}).scalar_one()
    if status != "finished":
        forget_draft(tx, id)
    # A proposal goes on after its run, until people have had their say.
    noun = "run" if kind == "proposal" else kind
    tx.emit(f"{noun}.{status}", id, error=error)


def forget_draft(tx: Tx, id: str) -> None:
    """Deletes text that was streamed and then voided. It may have been a model's thinking."""
    tx.execute(events.delete().where(events.c.subject == id, events.c.name.endswith(".delta")))


def states(tx: Tx, ids: Collection[str]) -> dict[str, RunState]:
    rows = tx.execute(_STATES, {"ids": list(ids)}).mappings()
    return {row["id"]: RunState(**row) for row in rows}


def find(tx: Tx, id: str, kind: RunKind | None = None, reader: Agent | None = None) -> RunState:
    """Loads a run. Raises `NotFound` also if `reader` may not see it."""
    run = states(tx, [id]).get(id)
    if run and kind in (None, run.kind) and (not reader or visibility.may_see(tx, reader, run)):
        return run
    raise NotFound(f"There is no {kind or 'proposal, debate or council'} {id!r}.")


def usage_by_stage(tx: Tx, ids: Collection[str]) -> dict[str, dict[str, Usage]]:
    """For each run. A stage is the first two steps of a call's path, such as `round/2`."""
    found: dict[str, dict[str, Usage]] = defaultdict(dict)
    for row in tx.execute(_USAGE, {"ids": list(ids)}).mappings():
        # Rounded, since each database adds in an order of its own.
        cost = round(row["cost"], 10) if row["priced"] == row["calls"] else None
        found[row["run_id"]][row["stage"]] = Usage(**{**row, "cost": cost})
    return found


def usage(tx: Tx, ids: Collection[str]) -> dict[str, Usage]:
    stages = usage_by_stage(tx, ids)
    return {id: sum(stages[id].values(), Usage()) for id in ids}


def cost_of_projects(tx: Tx, ids: Collection[str]) -> dict[str, float]:
    """In whole cents, since a finer figure would give away the length of a sealed opinion."""
    spent = sa.select(runs.c.project_id, sa.func.sum(calls.c.cost)).join_from(runs, calls)
    found = dict(
        tx.execute(spent.where(runs.c.project_id.in_(ids)).group_by(runs.c.project_id)).all()
    )
    return {id: round(found.get(id) or 0, 2) for id in ids}


def get(caller: Caller, id: str) -> RunState:
    with caller.tenant.read() as tx:
        return find(tx, id, reader=caller.agent)


def retry(caller: Caller, id: str, retry: Retry) -> RunState:
    """Go on from where the run stopped. One that is still being worked on is left to its holder."""
    with caller.tenant.read() as tx:
        state, models = find(tx, id, reader=caller.agent), _models(tx, id)
    caller.must_be_member("retry a run")
    max_cost = state.max_cost if retry.max_cost is None else retry.max_cost
    if state.has_work_left:
        allowance.check_costs(caller, models, max_cost)
    with caller.tenant.write() as tx:
        state = find(tx, id, reader=caller.agent)
        if not state.has_work_left:
            raise Conflict(f"This {state.kind} has no model work left to retry.")
        retries = runs.c.retries + int(state.status != "running")
        tx.execute(runs.update().where(runs.c.id == id).values(retries=retries))
        set_cap(tx, id, retry.max_cost)
        wake(tx, id)
        tx.emit("run.retried", id, by=caller.agent.id)
        return find(tx, id)


def hold_if_free(tx: Tx, id: str, holder: str) -> None:
    is_free = (runs.c.id == id, runs.c.status == "running", runs.c.holder.is_(None))
    tx.execute(runs.update().where(*is_free).values(holder=holder))


def interrupt(tx: Tx, holder: str, *, but: Collection[str] = ()) -> None:
    """Stops the runs of a command that is gone, so that they show, and can be retried."""
    held = sa.select(runs.c.id).where(runs.c.holder == holder, runs.c.id.not_in(but))
    for id in tx.execute(held).scalars().all():
        end(tx, id, "cancelled", "It was interrupted.")


def cancel(caller: Caller, id: str) -> RunState:
    with caller.tenant.write() as tx:
        state = find(tx, id, reader=caller.agent)
        caller.must_be_member("cancel a run")
        if state.status != "running":
            raise Conflict(f"This {state.kind} has no model work running.")
        end(tx, id, "cancelled", f"Cancelled by {caller.agent.name}.")
        return find(tx, id)


def _models(tx: Tx, id: str) -> list[str]:
    return list(tx.execute(sa.select(runs.c.models).where(runs.c.id == id)).scalar_one())
