"""Findings outlast their round, and their proposal if it has a ref: fixed, still open or new.

A model that stops raising a blocker may only have caved or forgotten, so that does not close it.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, product

from unswayed.proposals import findings
from unswayed.proposals.concerns import plain
from unswayed.proposals.resources import SEVERITIES, Finding
from unswayed.proposals.state import RoundState, State
from unswayed.runs.resources import Citation
from unswayed.text.embeddings import Embed

# The most that a round takes over, so that a long-lived ref cannot outgrow the prompts.
MOST_CARRIED = 60


def inherited(earlier: State, asked: State) -> list[Finding]:
    """What a new proposal under the same ref takes over, with ids of its own."""
    last = earlier.round
    # A fix is reported once. One that no reveal has seen is still to be reported.
    kept = _carried([f for f in last.all_findings if not (f.state == "fixed" and last.revealed)])
    # A seat from a pack has a new id in each proposal.
    named = {seat.name: seat.id for seat in asked.seats}
    ids = {seat.id: named.get(seat.name, seat.id) for seat in earlier.seats}
    for finding in kept:
        finding.id = findings.id_for(asked.id, findings.number_of(finding))
        finding.raised_by = {ids.get(id, id): name for id, name in finding.raised_by.items()}
        for concern in finding.concerns:
            concern.agent_id = ids.get(concern.agent_id, concern.agent_id)
    return kept


def for_next_round(round: RoundState) -> list[Finding]:
    return _carried(round.all_findings)


def places(state: State, find: Callable[[Citation], Citation]) -> dict[str, Citation]:
    """Where the quotes from an earlier text stand in the present one, by their findings' ids."""
    version = state.round.version
    return {
        one.id: find(one) for one in state.round.carried if one.quoted and one.version != version
    }


def relocated(state: State, number: int, places: Mapping[str, Citation]) -> State:
    """A finding whose quote is gone counts as fixed, unless a voter raises it again."""
    state = state.draft()
    round = state.rounds[number - 1]
    for old in () if round.revealed else round.carried:
        if (place := places.get(old.id)) and place.quoted:
            old.line = place.line
        elif place and old.stands:
            old.state = "fixed"
    return state


def reconcile(state: State, embed: Embed) -> None:
    """Checks the round's own findings against those that it took over. It changes `state`."""
    round = state.round
    again = _raised_again(state, embed)
    for old in round.carried:
        is_amended = old.version != round.version
        if old.stands and _is_given_up(old, state, again.get(old.id)):
            old.state = "fixed" if is_amended else "dismissed"
        if new := again.get(old.id):
            _continue(old, new, is_amended=is_amended)
        elif old.stands and is_amended:
            old.verdict, old.examination = "unexamined", None
    round.carried = [
        old
        for old in round.carried
        if old.id not in {n.id for n in again.values()} and _lasts(old, state)
    ]


def _carried(known: Sequence[Finding]) -> list[Finding]:
    """Blockers are never left behind."""
    ranked = findings.ranked(known)
    ranked.sort(key=lambda one: one.severity == "minor" and not _is_settled_for_good(one))
    return [
        one.model_copy(deep=True, update={"state": "open" if one.state == "new" else one.state})
        for place, one in enumerate(ranked)
        if place < MOST_CARRIED or (one.stands and one.severity == "blocker")
    ]


def _raised_again(state: State, embed: Embed) -> dict[str, Finding]:
    """The round's finding, by the id of the earlier one that it repeats."""
    fresh, earlier = state.round.findings, state.round.carried
    if not earlier:
        return {}
    known = [*fresh, *earlier]
    news, olds = range(len(fresh)), range(len(fresh), len(known))
    apart, near, texts = (
        [*combinations(news, 2), *combinations(olds, 2)],
        [],
        [f.text for f in known],
    )
    for pair in product(news, olds):
        new, old = (known[n] for n in pair)
        has_moved = old.version != new.version and (not old.quoted or old.state == "fixed")
        place = old.model_copy(update={"line": None}) if has_moved else old
        if findings.are_apart(new, place) or _differ_in_kind(new, old):
            apart.append(pair)
            continue
        if findings.are_together(new, place):
            near.append(pair)
        if same := {c.text for c in new.concerns} & {c.text for c in old.concerns}:
            texts[pair[0]] = texts[pair[1]] = min(same)
    groups = findings.group(state, texts, embed, apart=apart, near=near)
    return {known[max(pair)].id: known[min(pair)] for pair in groups if len(pair) == 2}


def _differ_in_kind(new: Finding, old: Finding) -> bool:
    """A condition is continued only by the same words."""
    if new.is_condition and old.is_condition and plain(new.text) != plain(old.text):
        return True
    return (new.option, new.is_condition) != (old.option, old.is_condition)


def _is_given_up(old: Finding, state: State, again: Finding | None) -> bool:
    """Whether all who raised it are people or outside agents who have voted without it."""
    if old.is_condition:
        return False  # It may only have been forgotten.
    if again and again.severity == old.severity and old.raised_by.keys() & again.raised_by:
        return False
    seats = {seat.id for seat in state.seats}
    votes = [state.round.opinion_of(id) for id in old.raised_by if id not in seats]
    return len(votes) == len(old.raised_by) and all(
        vote and (vote.vote == "approve" or old.severity != "blocker") for vote in votes
    )


def _continue(old: Finding, new: Finding, *, is_amended: bool) -> None:
    new.id, new.origin, new.state = old.id, old.origin, "open"
    is_graver = SEVERITIES.index(new.severity) < SEVERITIES.index(old.severity)
    if _is_settled_for_good(old) and not is_graver:
        new.state, new.answers = "dismissed", old.answers
    elif old.stands:
        if old.severity == "blocker":
            new.severity, new.raised_by = "blocker", old.raised_by | new.raised_by
            new.by_seats &= old.by_seats
        if not is_amended:
            new.verdict, new.examination = old.verdict, old.examination


def _is_settled_for_good(finding: Finding) -> bool:
    """A voter who takes back a finding speaks only for itself."""
    return finding.state == "dismissed" and any(one.as_decider for one in finding.answers)


def _lasts(old: Finding, state: State) -> bool:
    """Whether a finding that nobody raised again still belongs in the result."""
    if not old.stands or old.severity == "blocker" or old.verdict == "confirmed":
        return True
    # The voters have read the arguments about this very text, and let it go.
    if state.round.number > 1 and old.version == state.round.version:
        return False
    return old.quoted or old.severity == "major"
