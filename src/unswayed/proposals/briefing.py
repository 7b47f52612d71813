"""The earlier arguments, word for word, without who made them or how many did."""

from collections.abc import Sequence

from unswayed.crux.resources import Card
from unswayed.proposals.concerns import without_repeats
from unswayed.proposals.resources import Finding, Stance, Vote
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
    for stance in sorted({one.stance for one in opinions}, key=_place):
        # One paragraph for a side, so that its arguments cannot be counted as voters.
        reasons = without_repeats(one.reasoning for one in opinions if one.stance == stance)
        choice = f" “{stance.choice}”" if stance.choice else ""
        parts.append(f"{_CASES[stance.vote]}{choice}: {' '.join(reasons)}")
    parts += [_crux(card) for round in rounds for card in round.cards]
    return "\n\n".join(parts)


def _place(stance: Stance) -> tuple[int, str]:
    return list(_CASES).index(stance.vote), stance.choice or ""


def _concerns(rounds: Sequence[RoundState]) -> list[str]:
    """Those that one voter alone raised come first. Each has what became of its finding."""
    known = [finding for round in rounds for finding in round.findings]
    latest = {one.id: one for round in reversed(rounds) for one in round.all_findings}
    outcomes: dict[str, str] = {}
    for finding in sorted(known, key=lambda one: len(one.raised_by) > 1):
        for concern in finding.concerns:
            where = _where(finding)
            said = f"{where}: {concern.text}" if where else concern.text
            outcomes.setdefault(said, outcome(latest[finding.id]))
    return [
        f"{said}\n  {outcomes[said]}" if outcomes[said] else said
        for said in without_repeats(outcomes)
    ]


def _where(finding: Finding) -> str:
    parts = (
        finding.option and f"On the option “{finding.option}”",
        finding.is_condition and "A condition for approval",
        finding.place or (finding.quoted and f"“{finding.quote}”"),
    )
    return ", ".join(part for part in parts if isinstance(part, str) and part)


def outcome(finding: Finding) -> str:
    """How it was answered or examined, without who did. Empty if it was neither."""
    if finding.state in ("fixed", "dismissed") and finding.answers:
        who = "A person" if finding.answers[-1].as_decider else "Whoever raised it"
        return f"{who} marked this as {finding.state}: {finding.answers[-1].note}"
    checked = finding.examination
    if not checked or finding.verdict not in ("confirmed", "refuted"):
        return ""
    source = f"{checked.place} reads" if checked.place else "It quotes"
    return f"A cross-examination {finding.verdict} this: {checked.reason} {source}: {checked.quote}"


def _crux(card: Card) -> str:
    sides = (
        f"- {side.position}: {side.reasoning} What would overturn it: {side.falsifier}"
        for side in card.personas.values()
    )
    turns = "turned" if card.resolved else "turns"
    lines = [f"The disagreement {turns} on this: {card.question} {card.diagnosis}", *sides]
    ending = {"What changed": card.resolution, "A test that would decide it": card.next_test}
    return "\n".join([*lines, *(f"- {label}: {text}" for label, text in ending.items() if text)])
