"""What would have been right, as people say it. Only that can show how good a panel is."""

from datetime import datetime

from unswayed.orgs.resources import Agent
from unswayed.proposals import options, rights
from unswayed.proposals.bodies import NewOutcome
from unswayed.proposals.resources import Outcome
from unswayed.proposals.state import State


def report(state: State, now: datetime, by: Agent, new: NewOutcome) -> State:
    """A person's later report takes the place of their earlier one."""
    rights.require("outcome", state, by)
    choice = options.chosen(state.options, new.choice, approves=new.resolution == "approved")
    said = Outcome(**new.model_dump() | {"choice": choice}, by=by.id, at=now, source="report")
    kept = [one for one in state.outcomes if (one.source, one.by) != ("report", by.id)]
    return state.model_copy(update={"outcomes": [*kept, said]})


def of(state: State) -> list[Outcome]:
    """The oldest first, a person's decision among them."""
    decided = (
        Outcome(
            resolution="approved" if step.move == "approved" else "rejected",
            choice=state.choice,
            **step.model_dump(include={"note", "by", "at"}),
            source="decision",
        )
        for step in state.history
        if step.move in ("approved", "rejected")
    )
    return sorted([*decided, *state.outcomes], key=lambda one: one.at)


def of_first_text(state: State) -> list[Outcome]:
    """An outcome of an amended text says nothing of the text that the blind round read.

    But a person who sent that text back amended has not approved it. To leave those out would
    flatter the panel.
    """
    first = state.rounds[0]
    if state.round.description == first.description:
        return of(state)
    return [
        Outcome(resolution="rejected", by=step.by, at=step.at, source="decision")
        for step in state.history
        if (step.move, step.round) == ("granted", 1) and step.by
        if state.rounds[1].description != first.description
    ]
