"""The earlier arguments, without what makes models conform: names, head counts and repetition."""

import re
from collections.abc import Iterable, Sequence

from unswayed.proposals.concerns import essence
from unswayed.proposals.resources import Vote
from unswayed.proposals.state import RoundState, State
from unswayed.text import sentences, templates


def briefing(state: State) -> str | None:
    """From the revealed rounds only."""
    rounds = state.revealed_rounds
    if not rounds:
        return None
    text = templates.render(
        "unswayed.proposals",
        "briefing",
        concerns=_concerns(rounds),
        case_for=_case(rounds, "approve"),
        case_against=_case(rounds, "reject"),
        doubts=_case(rounds, "abstain"),
        cards=[card for round in rounds for card in round.cards],
    )
    return _without_names(text, state)


def _concerns(rounds: Sequence[RoundState]) -> list[str]:
    """Each point once, in its fullest wording. Those that one voter alone raised come first."""
    points = [point for round in reversed(rounds) for point in round.concerns]
    points.sort(key=lambda point: len(point.raised_by) > 1)
    return _once(" ".join(max(point.texts, key=len).split()) for point in points)


def _case(rounds: Sequence[RoundState], vote: Vote) -> str:
    """One paragraph for a side, so that its arguments cannot be counted as voters."""
    reasonings = [
        opinion.reasoning
        for round in reversed(rounds)
        for opinion in round.opinions
        if opinion.vote == vote
    ]
    said = _once(sentence for text in reasonings for sentence in sentences.split(text))
    return " ".join(" ".join(said).split())


def _once(texts: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for text in texts:
        first.setdefault(essence(text), text)
    return list(first.values())


def _without_names(text: str, state: State) -> str:
    """A name that the proposal itself uses is a word of its subject, and stays."""
    subject = f"{state.title} {state.round.description}"
    names = [
        name
        for name in sorted((voter.name for voter in state.voters), key=len, reverse=True)
        if len(name) > 1 and not re.search(_whole(name), subject)
    ]
    return re.sub("|".join(map(_whole, names)), "[a voter]", text) if names else text


def _whole(name: str) -> str:
    return rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])"


def as_a_seat_hears_it(text: str) -> str:
    """A briefing with the words that a seat is told about it, for the audit to test."""
    parts = ("arguments", "reconsider")
    return "\n\n".join(templates.render("unswayed.proposals", p, briefing=text) for p in parts)
