"""A round's concerns in the order for a reader, each under its own author."""

from unswayed.proposals.resources import Round

# What each author wrote on one point, by the author's id.
Point = dict[str, list[str]]


def of(round: Round) -> tuple[list[Point], Point]:
    """The points that several voters may share, and what each raised alone.

    The texts come from the opinions, so a suggested group can only order them.
    """
    places = {
        (author, text): place
        for place, group in enumerate(round.concerns)
        if len(group.raised_by) > 1
        for author in group.raised_by
        for text in group.texts
    }
    shared: list[Point] = [{} for _ in round.concerns]
    alone: Point = {}
    for opinion in round.opinions:
        for text in opinion.concerns:
            place = places.get((opinion.agent_id, text))
            point = alone if place is None else shared[place]
            point.setdefault(opinion.agent_id, []).append(text)
    return [point for point in shared if point], alone
