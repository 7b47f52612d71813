"""From cases to rates."""

import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import combinations

from unswayed.proposals import trust
from unswayed.proposals.cases import Ballot, Case
from unswayed.proposals.error_bound import error_bound
from unswayed.proposals.resources import Closed, Project, Stance
from unswayed.shares import share
from unswayed.track_record.resources import PanelRecord, VoterRecord

_PLOTTED, _MOST_MISSED = 40, 10


def voter(
    who: str, counted: Sequence[Case], raised: Iterable[str], closed: Mapping[str, Closed]
) -> VoterRecord:
    """An abstention is neither right nor wrong, and nobody is scored by their own word."""
    scored = [
        (case, ballot)
        for case in counted
        for ballot in case.ballots
        if ballot.who == who != case.told_by and case.truth and _takes_a_side(ballot.blind)
    ]
    cases = len({case.id for case, _ in scored})
    blind = share((ballot.blind == case.truth for case, ballot in scored), cases)
    moves = [
        (ballot.blind == case.truth, ballot.later == case.truth)
        for case, ballot in scored
        if _takes_a_side(ballot.later)
    ]
    return VoterRecord(
        right=blind.count,
        total=blind.of,
        cases=cases,
        blind=blind,
        right_to_wrong=share(not later for first, later in moves if first),
        wrong_to_right=share(later for first, later in moves if not first),
        findings_fixed=share(closed[origin] == "fixed" for origin in raised if origin in closed),
    )


def panel(project: Project, counted: Sequence[Case], costs: Sequence[float | None]) -> PanelRecord:
    known = [case for case in counted if case.truth]
    agreed, seats = [case for case in known if case.unanimous], _in_order(counted[-1])
    right = [[_in_order(case)[n].blind == case.truth for case in known] for n in range(len(seats))]
    best = max(range(len(seats)), key=lambda n: sum(right[n]))
    approvals, max_error = trust.results(counted, "approve"), project.policy.max_error
    steps = min(len(approvals), _PLOTTED)
    priced = [cost for cost in costs if cost is not None]
    return PanelRecord(
        id=counted[-1].panel,
        project_id=project.id,
        project=project.name,
        max_error=max_error,
        models=[one.who for one in counted[-1].ballots],
        seats=[one.name for one in counted[-1].ballots],
        approvals=trust.record(counted, "approve", max_error),
        rejections=trust.record(counted, "reject", max_error),
        bounds=[
            error_bound(approvals[: len(approvals) * n // (steps or 1)]) for n in range(steps + 1)
        ],
        agrees=share(bool(case.unanimous) for case in counted),
        then_right=share(case.unanimous == case.truth for case in agreed),
        vote_right=share(_plurality(case) == case.truth for case in known),
        best_seat=f"{seats[best].name} on {seats[best].who}" if known else None,
        best_seat_right=share(right[best]),
        independent_votes=independent_votes(right),
        cost=round(statistics.fmean(priced), 6) if priced and priced == costs else None,
        missed=[case.id for case in agreed[::-1] if case.is_disputed][:_MOST_MISSED],
    )


def independent_votes(right: Sequence[Sequence[bool]]) -> float | None:
    """None until each seat has been both right and wrong, since errors cannot be compared."""
    with suppress(statistics.StatisticsError):
        alike = statistics.fmean(statistics.correlation(*pair) for pair in combinations(right, 2))
        return round(len(right) / (1 + (len(right) - 1) * max(alike, 0)), 2)
    return None


def _plurality(case: Case) -> Stance | None:
    votes = Counter(one.blind for one in case.ballots if _takes_a_side(one.blind))
    (most, count), (_, next_most), *_ = [*votes.most_common(2), (None, 0), (None, 0)]
    return most if count > next_most else None


def _takes_a_side(stance: Stance | None) -> bool:
    return stance is not None and stance.vote != "abstain"


def _in_order(case: Case) -> list[Ballot]:
    return sorted(case.ballots, key=lambda one: one.seat)
