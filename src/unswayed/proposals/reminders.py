"""One reminder before a round's deadline, and those that an author asks for."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from unswayed.errors import Conflict
from unswayed.orgs.resources import Agent
from unswayed.proposals import notices, rights, storage
from unswayed.proposals.state import State
from unswayed.store.jobs import Job
from unswayed.store.tables import events
from unswayed.store.tenant import Tx

BEFORE_DEADLINE, BETWEEN_ASKED = timedelta(days=1), timedelta(hours=1)
_EVENT = "proposal.reminded"


def due_at(state: State) -> datetime:
    """A day before the deadline, or halfway through a shorter round."""
    return state.deadline - min(BEFORE_DEADLINE, (state.deadline - state.round.started_at) / 2)


def schedule(tx: Tx, before: State | None, after: State) -> None:
    was = before and before.awaited and due_at(before)
    if after.awaited and was != due_at(after):
        tx.later(Job("remind", after.id, due_at(after)))


def send_if_due(tx: Tx, id: str) -> None:
    for state in storage.load_all(tx, [id]):
        if not (state.awaited and tx.now < state.deadline):
            return
        if tx.now < due_at(state):
            tx.later(Job("remind", id, due_at(state)))
        elif not any(at >= due_at(state) and by is None for at, by in _sent(tx, id)):
            _send(tx, state, by=None)


def send_for(tx: Tx, by: Agent, state: State) -> None:
    rights.require("remind", state, by)
    if any(who and tx.now - at < BETWEEN_ASKED for at, who in _sent(tx, state.id)):
        raise Conflict("A reminder was sent in the last hour. Give them some time.")
    _send(tx, state, by.id)


def _send(tx: Tx, state: State, by: str | None) -> None:
    if state.status == "escalated":
        notices.send(
            tx, state, "reminder", "It waits for a person's decision.", notices.deciders(tx, state)
        )
    else:
        names = ", ".join(one.name for one in state.waiting_for if one.kind != "model")
        message = (
            f"Round {state.round.number} waits for {names or 'its author to start the next'}. "
            f"The deadline is {state.deadline:%Y-%m-%d %H:%M} UTC."
        )
        notices.send(tx, state, "reminder", message, state.awaited)
    tx.emit(_EVENT, state.id, by=by)


def _sent(tx: Tx, id: str) -> list[tuple[datetime, str | None]]:
    query = sa.select(events.c.at, events.c.data).filter_by(subject=id, name=_EVENT)
    return [(at, data["by"]) for at, data in tx.execute(query)]
