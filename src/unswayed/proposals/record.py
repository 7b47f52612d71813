"""Every change to a proposal: load it, apply a rule, save it, and let the others know."""

from collections.abc import Callable
from contextlib import suppress

import sqlalchemy as sa

from unswayed.errors import NotFound
from unswayed.proposals import cases, events, indexing, moves, quorum, reminders, storage, trust
from unswayed.proposals.material import MOST_PARTS
from unswayed.proposals.state import State
from unswayed.proposals.tables import proposals
from unswayed.runs import service as runs
from unswayed.runs.looking import MOST_STEPS
from unswayed.store.jobs import Job
from unswayed.store.tenant import Tenant, Tx

CALLS_FOR_A_CRUX_ROOM = 80
# A seat is asked for at most so many concerns.
MOST_EXAMINED = 10


def calls_for_a_round(state: State) -> int:
    """Room for each seat's parts and cross-examinations, with all their steps, and the rest."""
    questions = len(state.seats) * (MOST_PARTS + MOST_EXAMINED)
    return questions * (MOST_STEPS + 2) + 2 + CALLS_FOR_A_CRUX_ROOM * state.policy.crux


def begin(tx: Tx, state: State, max_cost: float | None) -> None:
    runs.create(
        tx,
        state.id,
        "proposal",
        by=state.created_by,
        project_id=state.project_id,
        max_calls=calls_for_a_round(state) * state.policy.max_rounds,
        max_cost=max_cost,
        start=state.due is not None,
        models=[seat.model for seat in state.seats if seat.model],
    )
    _save(tx, None, state)


def change(tx: Tx, id: str, move: Callable[[State], State], *, by_run: bool = False) -> State:
    """Applies a move and saves it. A passed deadline applies first, even before its timer."""
    before = storage.load(tx, id)
    after = quorum.applied(move(moves.settle(before, tx.now)), tx.now)
    after = trust.weigh(tx, before, after)
    if after != before:
        _save(tx, before, after)
        if before.seats != after.seats:
            runs.set_models(tx, id, [seat.model for seat in after.seats if seat.model])
        if not by_run:
            _steer_run(tx, before, after)
    return after


def expire(tx: Tx, id: str) -> None:
    with suppress(NotFound):
        state = change(tx, id, lambda state: state)
        if state.is_live and state.deadline > tx.now:
            # The deadline was moved, or this machine's clock is behind.
            tx.later(Job("deadline", id, state.deadline))


def expire_overdue(tenant: Tenant) -> None:
    is_live = proposals.c.status.in_(["open", "debating"])
    with tenant.read() as tx:
        overdue = sa.select(proposals.c.id).where(is_live, proposals.c.deadline <= tx.now)
        ids = tx.execute(overdue).scalars().all()
    for id in ids:
        with tenant.write() as tx:
            expire(tx, id)


def _save(tx: Tx, before: State | None, after: State) -> None:
    storage.save(tx, before, after)
    cases.save(tx, after)
    events.emit_changes(tx, before, after)
    if after.backtest:
        return
    indexing.index_changes(tx, before, after)
    reminders.schedule(tx, before, after)
    if before is None or before.deadline != after.deadline:
        tx.later(Job("deadline", after.id, after.deadline))


def _steer_run(tx: Tx, before: State, after: State) -> None:
    if after.due is None:
        if before.due:
            runs.end(tx, after.id, "finished")
    elif (before.due, before.round.number) != (after.due, after.round.number):
        runs.wake(tx, after.id, more_calls=calls_for_a_round(after))
