"""Giving a seat that failed another model."""

from collections.abc import Mapping
from datetime import datetime

from unswayed.errors import Conflict, Forbidden, Invalid
from unswayed.orgs.resources import Agent
from unswayed.proposals import rights
from unswayed.proposals.resources import Step, Voter
from unswayed.proposals.state import State


def replace(state: State, now: datetime, by: Agent, models: Mapping[str, str]) -> State:
    """`models` is by the seat's name or id. Only a failed seat, so that no dissenter is swapped."""
    if not rights.is_author_or_admin(state, by):
        raise Forbidden("Only the proposal's author or an admin may replace a seat's model.")
    if not state.is_live:
        raise rights.over(state)
    state = state.draft()
    for name, model in models.items():
        seat = _named(state, name)
        if seat.id not in state.round.failed_seats or state.round.ended_at:
            raise Conflict(f"{seat.name} has not failed in the open round, so its model stays.")
        if seat.id in state.policy.required_voters and by.role != "admin":
            raise Forbidden(f"The project requires {seat.name}, so only an admin may replace it.")
        note, seat.model = f"{seat.name} failed on {seat.model}, and now sits on {model}.", model
        state.history.append(
            Step(move="replaced", round=state.round.number, by=by.id, note=note, at=now)
        )
    return state


def _named(state: State, name: str) -> Voter:
    found = [seat for seat in state.seats if seat.id == name] or [
        seat
        for seat in state.seats
        if name.strip().casefold() in (seat.name.casefold(), seat.persona)
    ]
    if len(found) == 1:
        return found[0]
    seats = ", ".join(f"{seat.name} ({seat.id})" for seat in state.seats) or "none"
    raise Invalid(f"{name!r} does not name one model seat. They are: {seats}.", field="replace")
