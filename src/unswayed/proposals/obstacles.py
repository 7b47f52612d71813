"""Why a proposal cannot go on, and what would move it. Every member may read this."""

from collections.abc import Collection, Mapping

from unswayed.proposals.state import State
from unswayed.runs.resources import RunState

STOPPED = ("failed", "cancelled")


def obstacles(
    state: State,
    run: RunState,
    absent: Collection[str],
    outside: Collection[str],
    names: Mapping[str, str],
) -> list[str]:
    if not state.is_live:
        return []
    found = []
    if run.status in STOPPED:
        causes = dict.fromkeys([run.error, *(failure.error for failure in state.round.failures)])
        cause = " ".join(filter(None, causes))
        found.append(f"The model work stopped. {cause} Retry it, or escalate.")
    for id in state.awaited:
        if id in outside:
            found.append(
                f"{names[id]} is no longer in this private project. Add them, or escalate."
            )
        elif id in absent and state.is_between_rounds:
            found.append(
                f"Its author, {names[id]}, is deactivated, a viewer or without a key. "
                "A voter or an admin can start the next round."
            )
        elif id in absent and (voter := state.voter(id)):
            cause, remedy = "is deactivated or a viewer", "restore them"
            if voter.can_vote:
                cause, remedy = "has no key or sign-in left", "give them a new key"
            found.append(
                f"{voter.name} {cause}, so that vote cannot come. "
                f"Have an admin {remedy}, or escalate."
            )
    return found
