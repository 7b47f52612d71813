"""A crux room between two rounds, for one model seat from each side."""

from unswayed.catalog.resources import Seat
from unswayed.crux import room, speech
from unswayed.crux.resources import Card
from unswayed.crux.talk import Setting
from unswayed.proposals.resources import Opinion, Vote
from unswayed.proposals.state import State
from unswayed.runs.run import Run
from unswayed.store.stamps import new_id
from unswayed.text.kinds import for_models
from unswayed.text.templates import render


async def hold_room(run: Run, state: State) -> tuple[Card | None, str | None]:
    """The card, or a line on why there is none. Call paths start with `crux/{round number}/`."""
    sides = [side for vote in ("approve", "reject") if (side := _speaker(state, vote))]
    if len(sides) < 2:
        return None, "No crux room was held: it takes a model seat on each side."
    text = for_models(state.round.description, state.round.text_kind)
    setting = Setting(
        path=f"crux/{state.round.number}",
        topic=f"Approve or reject the proposal: {state.title}",
        subject="whether this proposal should go ahead",
        background=render("unswayed.crux", "proposal", title=state.title, text=text, sides=sides),
        seats=[seat for seat, _ in sides],
        views={seat.id: f"I {said.vote}. {speech.cut(said.reasoning)}" for seat, said in sides},
    )
    outcome = await room.hold(run, setting, new_id())
    if outcome.card is None:
        return None, f"The crux room stalled at the {outcome.phase}. {outcome.stalled_because}"
    return outcome.card, None


def _speaker(state: State, vote: Vote) -> tuple[Seat, Opinion] | None:
    """No model ever speaks for a person or an outside agent."""
    for voter in state.seats:
        opinion = state.round.opinion_of(voter.id)
        if voter.model and voter.can_vote and opinion and opinion.vote == vote:
            return Seat(**voter.model_dump()), opinion
    return None
