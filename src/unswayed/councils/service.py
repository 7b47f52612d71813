"""Starting and reading councils."""

from collections.abc import Callable, Sequence

import sqlalchemy as sa

from unswayed.attachments import service as attachments
from unswayed.councils import convening, drafting, report
from unswayed.councils.resources import MAX_MEMBERS, Council, NewCouncil, NewSynthesis
from unswayed.councils.state import State, load, save
from unswayed.councils.tables import councils
from unswayed.errors import Conflict
from unswayed.orgs.allowance import check_models
from unswayed.orgs.callers import Caller
from unswayed.runs import headers, snapshots
from unswayed.runs import search as search_index
from unswayed.runs import service as runs
from unswayed.runs.looking import MOST_STEPS
from unswayed.store.paging import Page, Paging
from unswayed.store.tenant import Tx

# Two tries for the chair and for each who could stand in.
_SYNTHESIS_CALLS = 2 * (1 + MAX_MEMBERS)
# For one member: its answer, a shorter one and its ranking, each with all its steps tried twice.
_CALLS_WITH_TOOLS = 3 * 2 * (MOST_STEPS + 1)
_LISTED = sa.select(*(c for c in councils.c if c.name not in ("strategy_text", "thread")))


def start(
    caller: Caller, new: NewCouncil, within: Callable[[Tx, str], None] | None = None
) -> Council:
    """`within` gets the id inside the transaction that saves it, and may raise to undo that."""
    caller.must_be_member("ask a council")
    with caller.tenant.read() as tx:
        state, files = convening.convene(tx, caller, new)
        snapshot = convening.snapshot_of(tx, caller, new)
    check_models(caller, state.models, max_cost=new.max_cost)
    with caller.tenant.write() as tx:
        has_tools = bool(snapshot or caller.settings.file.tools)
        most = (_CALLS_WITH_TOOLS if has_tools else 4) * len(state.seats) + _SYNTHESIS_CALLS
        runs.create(
            tx,
            state.id,
            "council",
            by=caller.agent.id,
            max_calls=most,
            max_cost=new.max_cost,
            models=state.models,
            project_id=headers.project_id(tx, caller, new.project),
        )
        strategy = convening.copy_of(tx, caller.settings, state.strategy)
        tx.execute(councils.insert(), state.model_dump() | strategy)
        search_index.begin(tx, state.id, "council", state.question)
        if within:
            within(tx, state.id)
        headers.attach(tx, caller, state.id, files)
        snapshots.attach(tx, caller, state.id, snapshot)
        tx.emit("council.started", state.id, by=caller.agent.id)
        tx.emit("stage.started", state.id, stage=state.stage)
    return get(caller, state.id)


def get(caller: Caller, id: str) -> Council:
    with caller.tenant.read() as tx:
        runs.find(tx, id, "council", caller.agent)
        return _reports(tx, [load(tx, id)])[0]


def listing(caller: Caller, paging: Paging, search: str | None = None) -> Page[Council]:
    page = paging.of(headers.seen(caller, _LISTED), councils.c.id)
    with caller.tenant.read() as tx:
        rows = tx.execute(headers.found(tx, page, "council", search)).mappings()
        return paging.page(_reports(tx, [State(**row) for row in rows]))


def follow_ups(caller: Caller, id: str) -> list[tuple[str, str]]:
    """The id and the start of the question of each that the caller sees."""
    asked = sa.select(councils.c.id, sa.func.substr(councils.c.question, 1, 200))
    query = headers.seen(caller, asked).where(councils.c.id > id, councils.c.follows == id)
    with caller.tenant.read() as tx:
        return [(id, question) for id, question in tx.execute(query.order_by(councils.c.id))]


def synthesise(caller: Caller, id: str, new: NewSynthesis) -> Council:
    """From the same answers and rankings. The present synthesis stands until the new is whole."""
    with caller.tenant.read() as tx:
        run, state = runs.find(tx, id, "council", caller.agent), load(tx, id)
    caller.must_be_member("ask for a synthesis")
    check_models(caller, state.models, max_cost=run.max_cost)
    with caller.tenant.write() as tx:
        run, state = runs.find(tx, id, "council", caller.agent), load(tx, id)
        strategy = convening.copy_of(tx, caller.settings, new.strategy)
        if run.status == "running" or state.stage in ("answers", "rankings"):
            raise Conflict("This council has not finished. Wait for it, or retry it.")
        if len(state.said) < 2:
            raise Conflict("Only one member answered, so there is nothing to synthesise.")
        asked = {"rewrite": strategy} if state.synthesis else strategy
        save(tx, id, asked | {"edition": state.edition + 1})
        runs.wake(tx, id, more_calls=_SYNTHESIS_CALLS)
        tx.emit("stage.started", id, stage="synthesis")
    return get(caller, id)


def _reports(tx: Tx, states: Sequence[State]) -> list[Council]:
    ids = [state.id for state in states]
    run, usage, files = runs.states(tx, ids), runs.usage(tx, ids), attachments.of(tx, ids)
    drafts = drafting.so_far(tx, [id for id in ids if run[id].status == "running"])
    return [
        report.of(one, run[one.id], usage[one.id], files[one.id], drafts.get(one.id))
        for one in states
    ]
