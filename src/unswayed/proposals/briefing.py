"""The earlier arguments, word for word, without who made them or how many did."""

from collections.abc import Sequence

from unswayed.crux.resources import Card
from unswayed.proposals.concerns import without_repeats
from unswayed.proposals.resources import Vote
from unswayed.proposals.state import RoundState, State

_CASES: dict[Vote, str] = {
    "approve": "The case for",
    "reject": "The case against",
    "abstain": "What may be missing to decide",
}


def briefing(state: State) -> str | None:
    """From the revealed rounds only, the latest first."""
    return of_rounds(state.revealed_rounds[::-1]) if state.revealed_rounds else None


def of_rounds(rounds: Sequence[RoundState]) -> str:
    parts = []
    if concerns := _concerns(rounds):
        parts.append("\n- ".join(["Concerns that were raised:", *concerns]))
    opinions = [opinion for round in rounds for opinion in round.opinions]
    for vote, heading in _CASES.items():
        # One paragraph for a side, so that its arguments cannot be counted as voters.
        if reasons := without_repeats(one.reasoning for one in opinions if one.vote == vote):
            parts.append(f"{heading}: {' '.join(reasons)}")
    parts += [_crux(card) for round in rounds for card in round.cards]
    return "\n\n".join(parts)


def _concerns(rounds: Sequence[RoundState]) -> list[str]:
    """Those that one voter alone raised come first. The groups decide nothing but that order."""
    points = [point for round in rounds for point in round.concerns]
    shared = {text for point in points if len(point.raised_by) > 1 for text in point.texts}
    raised = (text for round in rounds for opinion in round.opinions for text in opinion.concerns)
    return sorted(without_repeats(raised), key=lambda text: text in shared)


def _crux(card: Card) -> str:
    sides = (
        f"- {side.position}: {side.reasoning} What would overturn it: {side.falsifier}"
        for side in card.personas.values()
    )
    turns = "turned" if card.resolved else "turns"
    lines = [f"The disagreement {turns} on this: {card.question} {card.diagnosis}", *sides]
    return "\n".join([*lines, f"- What changed: {card.resolution}"] if card.resolved else lines)
