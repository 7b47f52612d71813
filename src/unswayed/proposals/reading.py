"""Proposals as one caller may see them."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

from unswayed.attachments import service as attachments
from unswayed.errors import NotFound
from unswayed.orgs import agents
from unswayed.orgs.callers import Caller
from unswayed.orgs.key_holders import key_holders
from unswayed.proposals import inbox as inboxes
from unswayed.proposals import precedents, projects, sealing, storage, superseding
from unswayed.proposals.resources import Proposal, Status
from unswayed.proposals.state import State
from unswayed.proposals.tables import is_no_backtest, proposals
from unswayed.runs import headers, visibility
from unswayed.runs import service as runs
from unswayed.runs.tables import runs as runs_table
from unswayed.store.paging import Page, Paging
from unswayed.store.tenant import Tx

_IDS = sa.select(proposals.c.id).where(is_no_backtest)
_IS_ESCALATED = proposals.c.status == "escalated"


def get(caller: Caller, id: str) -> Proposal:
    holders = key_holders(caller)
    with caller.tenant.read() as tx:
        return views(tx, caller, [load(tx, caller, id)], holders)[0]


def load(tx: Tx, caller: Caller, id: str) -> State:
    if found := storage.load_seen(tx, caller.agent, id):
        return found
    raise NotFound(f"There is no proposal {id!r}.")


def listing(
    caller: Caller,
    paging: Paging,
    *,
    project: str | None = None,
    status: Status | None = None,
    search: str | None = None,
) -> Page[Proposal]:
    """Newest first."""
    query, key = headers.seen(caller, _IDS), proposals.c.id
    if project is not None:
        with caller.tenant.read() as tx:
            query = query.where(runs_table.c.project_id == projects.find(tx, caller, project).id)
        key = runs_table.c.id  # which is in the index of a project's runs
    if status:
        query = query.where(proposals.c.status == status)
    return _page(caller, paging, paging.of(query, key), search)


def inbox(caller: Caller, paging: Paging) -> Page[Proposal]:
    """What the caller is to vote on, take to its next round, decide or free. Oldest first."""
    mine = _inbox_ids(caller)
    return _page(caller, paging, paging.of(sa.select(mine), mine.c.id, newest_first=False))


def count_inbox(caller: Caller, after: str) -> int:
    mine = _inbox_ids(caller)
    with caller.tenant.read() as tx:
        return tx.execute(sa.select(sa.func.count()).where(mine.c.id > after)).scalar_one()


def _inbox_ids(caller: Caller) -> sa.Subquery:
    holders = key_holders(caller)
    with caller.tenant.read() as tx:
        return inboxes.ids(tx, caller.agent, holders)


def escalations(caller: Caller, paging: Paging) -> Page[Proposal]:
    query = paging.of(
        headers.seen(caller, _IDS).where(_IS_ESCALATED), proposals.c.id, newest_first=False
    )
    return _page(caller, paging, query)


def count_escalations(caller: Caller) -> int:
    with caller.tenant.read() as tx:
        query = headers.seen(caller, sa.select(sa.func.count()).select_from(proposals))
        return int(tx.execute(query.where(_IS_ESCALATED)).scalar_one())


def flagged(caller: Caller, paging: Paging) -> Page[Proposal]:
    """Resolved, with a flag that nobody has reviewed."""
    query = headers.seen(caller, _IDS).where(
        proposals.c.has_open_flags == sa.true(), proposals.c.status == "resolved"
    )
    return _page(caller, paging, paging.of(query, proposals.c.id))


def views(
    tx: Tx, caller: Caller, states: Sequence[State], holders: Collection[str]
) -> list[Proposal]:
    """`holders` is from `key_holders`, which reads another database, and so comes before `tx`."""
    ids = [state.id for state in states]
    run_of, usage_of = runs.states(tx, ids), runs.usage_by_stage(tx, ids)
    files_of, successors = attachments.of(tx, ids), superseding.successors(tx, ids)
    roster = agents.by_id(tx, {id for state in states for id in _mentioned(state)})
    earlier = precedents.of(tx, states)
    reader = sealing.Reader(caller.agent, caller.since)
    absent = {
        id
        for id, one in roster.items()
        if not one.active or one.role == "viewer" or id not in holders
    }

    outside = visibility.outsiders(tx, {state.project_id for state in states if state.awaited})

    def around(state: State) -> sealing.Surroundings:
        names = {id: roster[id].name for id in _mentioned(state)}
        return sealing.Surroundings(
            run_of[state.id],
            usage_of[state.id],
            files_of[state.id],
            names,
            absent,
            successors.get(state.id),
            earlier[state.id],
            [id for id in state.awaited if (state.project_id, id) in outside],
        )

    return [sealing.view(state, reader, around(state)) for state in states]


def _mentioned(state: State) -> list[str]:
    actors = [step.by for step in state.history] + [flag.reviewed_by for flag in state.flags]
    actors += [round.amended_by for round in state.rounds] + [*state.policy.deciders]
    actors += [one.by for one in state.outcomes]
    return [state.created_by, *state.awaited, *filter(None, actors)]


def _page(caller: Caller, paging: Paging, ids: Any, search: str | None = None) -> Page[Proposal]:
    holders = key_holders(caller)
    with caller.tenant.read() as tx:
        found = tx.execute(headers.found(tx, ids, "proposal", search)).scalars().all()
        states = storage.load_all(tx, found)
        return paging.page(views(tx, caller, states, holders))
