"""A crux room between two rounds, for one model seat from each side."""

from unswayed.catalog.resources import Seat
from unswayed.crux import room
from unswayed.crux.resources import Card
from unswayed.crux.talk import Setting
from unswayed.proposals.material import Material
from unswayed.proposals.resources import Opinion, Stance, Voter
from unswayed.proposals.state import State
from unswayed.runs.run import Failed, Run
from unswayed.store.stamps import new_id

# The seats meet under these names, so their card can join the briefing as it is, and name nobody.
_NAMES = ("Supporter", "Objector")


async def hold_room(run: Run, material: Material) -> tuple[Card | None, str | None]:
    """The card, or a line on why there is none. Raises `Failed` if a retry could finish it."""
    state = material.state
    sides = _sides(state)
    if len(sides) < 2:
        return None, "No crux room was held: it takes a model seat on each side."
    task = "Choose an option for" if state.options else "Approve or reject"
    setting = Setting(
        path=f"crux/{state.round.number}",
        topic=f"{task} the proposal: {state.title}",
        subject="which option is right"
        if state.options
        else "whether this proposal should go ahead",
        background=lambda profile: material.render("split", profile, sides=sides),
        seats=[seat for seat, _ in sides],
        views={seat.id: f"I {said.stance}. {said.reasoning}" for seat, said in sides},
    )
    outcome = await room.hold(run, setting, new_id())
    if outcome.card:
        return outcome.card, None
    stalled = f"The crux room stalled at the {outcome.phase}. {outcome.stalled_because}"
    if outcome.can_go_on:
        raise Failed(stalled)
    return None, stalled


def _sides(state: State) -> list[tuple[Seat, Opinion]]:
    """A model seat for each of two stances. No model speaks for a person or an outside agent."""
    first: dict[Stance, tuple[Voter, Opinion]] = {}
    for voter in state.seats:
        opinion = state.round.opinion_of(voter.id)
        if voter.model and voter.can_vote and opinion and opinion.vote != "abstain":
            first.setdefault(opinion.stance, (voter, opinion))
    speakers = sorted(first.values(), key=lambda one: one[1].vote)
    return [
        (Seat(**voter.model_dump() | {"name": name}), opinion)
        for name, (voter, opinion) in zip(_NAMES, speakers, strict=False)
    ]
