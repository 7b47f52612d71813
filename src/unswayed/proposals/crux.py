"""A crux room between two rounds, for one model seat from each side."""

from unswayed.crux.resources import Card
from unswayed.proposals.state import State
from unswayed.runs.run import Run


async def hold_room(run: Run, state: State) -> tuple[Card | None, str | None]:
    """The card, or a line on why there is none. Call paths start with `crux/{round number}/`."""
    raise NotImplementedError
