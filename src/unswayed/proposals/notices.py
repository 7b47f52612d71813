"""Who is told of a proposal: its project's targets, and by mail the people whom it concerns."""

from collections.abc import Iterable
from typing import Literal

import sqlalchemy as sa

from unswayed.notify import mail, targets
from unswayed.notify.resources import Notice, Occasion
from unswayed.orgs import agents, tables
from unswayed.orgs.resources import Agent
from unswayed.proposals import membership, rights
from unswayed.proposals.state import State
from unswayed.runs import visibility
from unswayed.store.tenant import Tx


def send(
    tx: Tx,
    state: State,
    occasion: Occasion | Literal["reminder"],
    message: str,
    people: Iterable[str] = (),
    *,
    to_targets: bool = True,
) -> None:
    if state.backtest:
        return
    notice = Notice(
        occasion=occasion,
        project_id=state.project_id,
        proposal_id=state.id,
        title=state.title,
        message=message,
        round=state.round.number,
        waiting_for=state.awaited,
    )
    if to_targets:
        targets.notify(tx, notice)
    if ids := set(people):
        mail.send(tx, notice, agents.by_id(tx, ids).values())


def involved(state: State) -> list[str]:
    return [state.created_by, *(voter.id for voter in state.voters if voter.kind == "person")]


def deciders(tx: Tx, state: State) -> list[str]:
    """Any member may decide, but a whole company is not mailed: only the named deciders, or else
    a private project's members, or else the admins and the people who voted."""

    def able(ids: Iterable[str]) -> list[str]:
        found: Iterable[Agent] = agents.by_id(tx, set(ids)).values()
        return [one.id for one in found if one.active and not rights.decide(state, one)]

    if named := state.policy.deciders and able(state.policy.deciders):
        return named
    if visibility.is_private(tx, state.project_id):
        return able(membership.of(tx, [state.project_id])[state.project_id])
    admins = sa.select(tables.agents.c.id).filter_by(role="admin")
    return able([*tx.execute(admins).scalars(), *involved(state)])
