"""Signs that a round's agreement was not earned. No language model takes part."""

from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import combinations, pairwise

from unswayed.proposals import consensus, findings, wording
from unswayed.proposals.policy import Reason
from unswayed.proposals.resources import Flag, Opinion
from unswayed.proposals.state import State
from unswayed.text import overlap, rewording, substance
from unswayed.text.embeddings import Embed

# Gives its evidence, none if all is well, or None if it could not be checked.
Check = Callable[[State, Embed], list[str] | None]

EVIDENCE_SHOWN = 5


def check(state: State, now: datetime, embed: Embed) -> tuple[list[Flag], list[Reason]]:
    """The flags that the round just revealed raises, and those that could not be checked."""
    raised, unchecked = [], []
    for reason, look in _CHECKS.items():
        evidence = [] if state.policy.flags[reason] == "off" else look(state, embed)
        if evidence is None:
            unchecked.append(reason)
        else:
            raised += _flag(state, now, reason, evidence)
    return raised, unchecked


def open_blocker(state: State, now: datetime) -> list[Flag]:
    """It is checked after the cross-examination. A condition holds under any policy."""
    blockers = findings.ranked(state.round.blockers) if state.round.consensus == "approved" else []
    is_conditional = any(one.is_condition for one in blockers)
    if state.policy.flags["open_blocker"] == "off" and not is_conditional:
        return []
    evidence = [
        f"Approved only if: {_quoted(one.text)}"
        if one.is_condition
        else f"A blocker stands{f' at {one.place}' if one.place else ''}: {_quoted(one.text)}"
        for one in blockers
    ]
    raised = _flag(state, now, "open_blocker", evidence)
    return [flag.model_copy(update={"holds": flag.holds or is_conditional}) for flag in raised]


def _flag(state: State, now: datetime, reason: Reason, evidence: list[str]) -> list[Flag]:
    if not evidence:
        return []
    more, number = len(evidence) - EVIDENCE_SHOWN, state.round.number
    shown = evidence[:EVIDENCE_SHOWN] + ([f"And {more} more."] if more > 0 else [])
    holds = state.policy.flags[reason] == "hold" and (reason != "caved" or _needs_the_caved(state))
    id = f"{state.id}-{number}-{reason}"
    return [
        Flag(
            id=id,
            round=number,
            reason=reason,
            evidence=" ".join(shown),
            holds=holds,
            flagged_at=now,
        )
    ]


def _instant_consensus(state: State, embed: Embed) -> list[str]:
    sides = _unanimous(state)
    if not sides or sides[0].vote != "approve":
        return []
    seats = {seat.id for seat in state.seats}
    if all(opinion.agent_id in seats for opinion in sides):
        return [f"All {len(sides)} approvals came from model seats."]
    times = [opinion.submitted_at for opinion in sides]
    apart = (max(times) - min(times)).total_seconds()
    if apart > state.policy.instant_seconds:
        return []
    return [f"All {len(sides)} approvals came within {max(apart, 1):.0f} s of each other."]


def _no_concerns(state: State, embed: Embed) -> list[str]:
    texts = [text for opinion in state.round.opinions for text in opinion.concerns]
    if any(map(substance.has_substance, texts)):
        return []
    return [f"No concern has substance: {', '.join(map(_quoted, list(dict.fromkeys(texts))[:6]))}."]


def _identical_reasoning(state: State, embed: Embed) -> list[str]:
    return [
        f"{_pair(state, first, second)} share {share:.0%} of the shorter reasoning's words."
        for first, second in combinations(state.round.opinions, 2)
        if first.stance == second.stance
        and (share := overlap.share(first.reasoning, second.reasoning)) > state.policy.overlap
    ]


def _complex_unanimity(state: State, embed: Embed) -> list[str]:
    policy, round = state.policy, state.round
    if len(state.revealed_rounds) > 1 or not _unanimous(state):
        return []
    words = _count_words(round.description)
    if not state.complex and words < policy.complex_words:
        return []
    last = max(opinion.submitted_at for opinion in _unanimous(state))
    took = (last - round.started_at).total_seconds()
    if took > policy.complex_seconds:
        return []
    what = "marked complex" if state.complex else f"of {words:,} words"
    return [f"A proposal {what} had a unanimous vote {max(took, 1):.0f} s after it opened."]


def _echoed_reasoning(state: State, embed: Embed) -> list[str] | None:
    opinions = state.round.opinions
    source = f"{state.title}\n\n{state.round.description}"
    found = rewording.rewordings([opinion.reasoning for opinion in opinions], source, embed)
    if found is None:
        return None
    return [
        f"{_pair(state, opinions[echo.first], opinions[echo.second])} give the same reasoning "
        f"(similarity {echo.similarity:.2f}), beyond what the proposal says."
        for echo in found
        # The embedding cannot tell "should" from "should not".
        if opinions[echo.first].stance == opinions[echo.second].stance
    ]


def _caved(state: State, embed: Embed) -> list[str]:
    """A vote that caved in an earlier round is raised again once a consensus rests on it."""
    is_needed = _needs_the_caved(state)
    return [
        f"{_name(state, after)} moved from {before.stance} to {after.stance} "
        f"with no argument: {_quoted(after.changed_because or '')}."
        for before, after in _caved_votes(state)
        if is_needed or after in state.round.opinions
    ]


def _caved_votes(state: State) -> list[tuple[Opinion, Opinion]]:
    """Each voter's last change of vote, if it had no argument and no person has weighed it."""
    weighed = max((step.round for step in state.history if step.move == "granted"), default=0)
    changes = {
        after.agent_id: (before, after)
        for earlier, later in pairwise(state.revealed_rounds)
        for after in later.opinions
        if later.number > weighed
        and (before := earlier.opinion_of(after.agent_id))
        and before.stance != after.stance
    }
    return [
        (before, after)
        for before, after in changes.values()
        if substance.only_defers(after.changed_because or "")
    ]


def _needs_the_caved(state: State) -> bool:
    """Whether the round has a consensus that it would lack, had nobody caved."""
    kept = {before.agent_id: before.stance for before, _ in _caved_votes(state)}
    stances = [kept.get(opinion.agent_id, opinion.stance) for opinion in state.round.opinions]
    return state.round.agreed not in (None, consensus.agreed(stances))


def _opposed_before(state: State, embed: Embed) -> list[str]:
    if (
        state.round.consensus != "approved"
        or state.round.description != state.rounds[0].description
    ):
        return []
    return [wording.other_attempt(other) for other in state.other_attempts if other.opposed]


def _unanimous(state: State) -> Sequence[Opinion]:
    """Those who did not abstain, if they are two or more and voted alike."""
    sides = [opinion for opinion in state.round.opinions if opinion.vote != "abstain"]
    return sides if len(sides) >= 2 and len({opinion.stance for opinion in sides}) == 1 else []


def _count_words(text: str) -> int:
    """Counts words. In a script without spaces, two characters count as one."""
    return sum(1 if run.isascii() else max(1, len(overlap.words(run)) // 2) for run in text.split())


def _name(state: State, opinion: Opinion) -> str:
    return next(voter.name for voter in state.voters if voter.id == opinion.agent_id)


def _pair(state: State, first: Opinion, second: Opinion) -> str:
    return f"{_name(state, first)} and {_name(state, second)}"


def _quoted(text: str) -> str:
    return f"“{text if len(text) <= 200 else text[:199] + '…'}”"


_CHECKS: dict[Reason, Check] = {
    "instant_consensus": _instant_consensus,
    "no_concerns": _no_concerns,
    "identical_reasoning": _identical_reasoning,
    "complex_unanimity": _complex_unanimity,
    "echoed_reasoning": _echoed_reasoning,
    "caved": _caved,
    "opposed_before": _opposed_before,
}
