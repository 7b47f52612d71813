"""Which findings are cross-examined, by whom, and what a verdict does to them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal

from unswayed.proposals import findings, resolving
from unswayed.proposals.resources import Concern, Examination, Finding, Voter
from unswayed.proposals.state import RoundState, State

Verdict = Literal["confirmed", "refuted", "unsure"]


def due(state: State) -> list[str]:
    """The ids of the grave claims that rest on one model's word, or now on nobody's.

    Seats that repeat a refuted claim have read it in the briefing, so their number is no proof.
    """
    round = state.round
    refuted = {
        one.id for r in state.rounds[:-1] for one in r.all_findings if one.verdict == "refuted"
    }
    carried = {one.id for one in round.carried}
    return [
        one.id
        for one in findings.ranked(round.all_findings)
        if state.seats and one.by_seats and one.stands
        if one.severity != "minor" and one.verdict == "unexamined"
        if len(_find_it_grave(one, round)) == 1 or one.id in refuted | carried
    ]


def _find_it_grave(finding: Finding, round: RoundState) -> set[str]:
    """A nit that was joined to a finding is no second witness to a grave fault."""
    return {
        opinion.agent_id
        for opinion in round.opinions
        for text, detail in zip(opinion.concerns, opinion.details, strict=True)
        if detail.severity != "minor"
        if Concern(agent_id=opinion.agent_id, text=text) in finding.concerns
    }


def examiner(finding: Finding, state: State, capable: Sequence[Voter]) -> Voter | None:
    """On another model if there is one, and else in another seat. The best take turns."""
    raisers = [seat for seat in state.seats if seat.id in finding.raised_by]
    models = {seat.model for seat in raisers}
    best = (
        [seat for seat in capable if seat.model not in models]
        or [seat for seat in capable if seat not in raisers]
        or capable
    )
    return best[findings.number_of(finding) % len(best)] if best else None


def examined(
    state: State, now: datetime, number: int, verdicts: Mapping[str, tuple[Verdict, Examination]]
) -> State:
    """The state with the verdicts, and with the round's result unless it has ended meanwhile."""
    state = state.draft()
    round = state.rounds[number - 1]
    for finding in round.all_findings:
        if finding.id not in verdicts:
            continue
        verdict, finding.examination = verdicts[finding.id]
        verdict = verdict if finding.examination.quoted else "unsure"
        if verdict == "refuted" and finding.version != round.version:
            # It was about an earlier text, and is untrue of this one.
            finding.state = "fixed"
        else:
            finding.verdict, finding.version = verdict, round.version
    is_waiting, round.examining = state.is_examining and round is state.round, []
    return resolving.conclude(state, now) if is_waiting else state
