"""A round's concerns in the order for a reader, each under its own author."""

from dataclasses import dataclass

from unswayed.proposals.resources import Opinion, Round


@dataclass(frozen=True)
class Points:
    shared: list[list[tuple[Opinion, str]]]
    """The groups that may be one point of several voters."""
    own: list[tuple[Opinion, str]]


def of(round: Round) -> Points:
    """Every concern, once. The texts come from the opinions, so a group can only order them."""
    places = {
        (author, text): place
        for place, group in enumerate(round.concerns)
        if len(group.raised_by) > 1
        for author in group.raised_by
        for text in group.texts
    }
    shared: list[list[tuple[Opinion, str]]] = [[] for _ in round.concerns]
    own: list[tuple[Opinion, str]] = []
    for opinion in round.opinions:
        for text in opinion.concerns:
            place = places.get((opinion.agent_id, text))
            (own if place is None else shared[place]).append((opinion, text))
    return Points([group for group in shared if group], own)
