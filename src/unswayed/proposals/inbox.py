"""Whose inbox a proposal is in: those whose move it is, and those who can free it when stuck."""

from collections.abc import Collection

import sqlalchemy as sa

from unswayed.orgs.resources import Agent
from unswayed.orgs.tables import agents, projects
from unswayed.proposals import rights, storage
from unswayed.proposals.obstacles import STOPPED
from unswayed.proposals.tables import inbox, is_no_backtest, proposals, rounds
from unswayed.runs import visibility
from unswayed.runs.tables import runs
from unswayed.store.tenant import Tx

_IDS = sa.select(proposals.c.id).join(runs).where(is_no_backtest)


def ids(tx: Tx, me: Agent, key_holders: Collection[str]) -> sa.Subquery:
    """The `id` of each proposal in this agent's inbox."""
    if me.role == "viewer":
        return _IDS.where(sa.false()).subquery()
    can_act = sa.and_(agents.c.active, agents.c.role != "viewer", agents.c.id.in_(key_holders))
    is_mine, is_admin = runs.c.created_by == me.id, me.role == "admin"

    seen = _IDS.where(visibility.seen_by(me))
    due = seen.join_from(proposals, inbox).where(inbox.c.agent_id == me.id)
    absent = sa.select(agents.c.id).where(~can_act)
    is_open = sa.exists().where(
        projects.c.id == runs.c.project_id, visibility.is_open_to(inbox.c.agent_id)
    )
    live = seen.where(proposals.c.status.in_(["open", "debating"]))
    awaits_the_absent = live.join_from(proposals, inbox).where(
        inbox.c.agent_id.in_(absent) | ~is_open, sa.true() if is_admin else is_mine
    )
    # A pipeline reads no inbox, so admins also get what no person is there to retry.
    people = sa.select(agents.c.id).where(can_act, agents.c.kind == "person")
    stopped = live.where(
        runs.c.status.in_(STOPPED),
        is_mine | runs.c.created_by.not_in(people) if is_admin else is_mine,
    )
    return sa.union(due, awaits_the_absent, stopped, _to_decide(tx, me)).subquery()


def _to_decide(tx: Tx, me: Agent) -> sa.Select[tuple[str]]:
    if me.kind != "person":
        return _IDS.where(sa.false())
    escalated = _IDS.where(proposals.c.status == "escalated", visibility.seen_by(me))
    if me.role == "admin":
        return escalated
    # The query finds the few that the member had a hand in, and the rule says which are barred.
    deciders = sa.func.coalesce(sa.cast(proposals.c.policy["deciders"].as_string(), sa.Text), "[]")
    may_decide = (deciders == "[]") | deciders.contains(f'"{me.id}"', autoescape=True)
    of_others = escalated.where(runs.c.created_by != me.id, may_decide)
    amended = sa.exists().where(
        rounds.c.proposal_id == proposals.c.id, rounds.c.amended_by == me.id
    )
    moved = sa.cast(proposals.c.history, sa.Text).contains(me.id, autoescape=True)
    touched = storage.load_all(tx, tx.execute(of_others.where(amended | moved)).scalars().all())
    barred = [state.id for state in touched if rights.decide(state, me)]
    return of_others.where(proposals.c.id.not_in(barred))
