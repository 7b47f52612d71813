"""A panel whose record bounds its error passes the flags that are only about speed."""

import secrets
from collections.abc import Sequence
from datetime import datetime

from unswayed.proposals import cases, gate, moves, tables
from unswayed.proposals.cases import Case
from unswayed.proposals.error_bound import error_bound
from unswayed.proposals.resources import Record, Trust, Vote
from unswayed.proposals.state import State
from unswayed.runs.tables import runs
from unswayed.store.tenant import Tx

PASSED = "It passed on the panel's record."


def results(counted: Sequence[Case], vote: Vote) -> list[bool]:
    """What the bound rests on. A right result that someone chose to report is not among it."""
    return [
        not case.is_disputed
        for case in _unanimous(counted, vote)
        if case.is_disputed or case.is_checked
    ]


def record(counted: Sequence[Case], vote: Vote, max_error: float | None) -> Record:
    """`counted` is one panel's cases, from `once_for_each_text`."""
    known, checked = _unanimous(counted, vote), results(counted, vote)
    bound = error_bound(checked)
    return Record(
        right=sum(case.truth == case.unanimous for case in known),
        total=len(known),
        counted=len(checked),
        error_bound=bound,
        trusted=max_error is not None and bound < max_error,
    )


def may_pass(state: State) -> bool:
    """Whether only the panel's record is left to decide if the hold stands."""
    is_quick = gate.is_only_quick(state.flags, 1) and state.round.number == 1
    is_on = state.policy.max_error is not None and state.has_only_seats
    return is_on and state.is_held and is_quick and bool(cases.of(state).unanimous)


def applied(state: State, now: datetime, earlier: Sequence[Case], draw: float) -> State:
    """For a state that `may_pass`. `earlier` is the panel's cases, and `draw` is from 0 to 1."""
    agreed, verdict, text = state.round.agreed, state.round.consensus, cases.text_of(state)
    assert agreed and verdict
    standing = record(cases.once_for_each_text(earlier), agreed.vote, state.policy.max_error)
    same_text = [case for case in earlier if case.text == text]
    if not standing.trusted or any(case.truth not in (None, agreed) for case in same_text):
        return state
    # Or an author could propose the same text again until it is not drawn.
    awaits_its_check = any(case.is_spot_check and not case.truth for case in same_text)
    share = state.policy.spot_checks
    state = state.draft()
    state.trust = Trust(
        record=standing, spot_check=draw < share or (awaits_its_check and share > 0)
    )
    if state.trust.spot_check:
        return state
    state.history.pop()
    for flag in (flag for flag in state.flags if flag.holds):
        flag.holds, flag.reviewed, flag.reviewed_at, flag.note = False, True, now, PASSED
    return moves.resolved(state, now, verdict)


def weigh(tx: Tx, before: State, after: State) -> State:
    """Looks the record up as a hold begins, under the lock, so that a lapse counts at once."""
    if before.is_held or not may_pass(after):
        return after
    of_panel = tables.cases.c.panel == cases.panel_of(after)
    earlier = cases.load(tx, of_panel, runs.c.project_id == after.project_id)
    return applied(after, tx.now, earlier, secrets.SystemRandom().random())


def _unanimous(counted: Sequence[Case], vote: Vote) -> list[Case]:
    return [one for one in counted if one.truth and one.unanimous and one.unanimous.vote == vote]
