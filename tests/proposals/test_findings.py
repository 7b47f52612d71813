"""The rules for findings, with no database or model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.proposals.states import agent, at, opened, voted
from unswayed.errors import Conflict, Forbidden
from unswayed.proposals import answering, moves
from unswayed.proposals.bodies import NewAnswer, NewDecision, NewRound
from unswayed.text.embeddings import embed

CALM = {"flags": {"instant_consensus": "off"}}
LOSS = {"text": "A crash between both writes loses the invoice.", "severity": "blocker"}
FIXED = NewAnswer(state="fixed", note="Both writes share a transaction now.")


def held(*raisers):
    state = opened(policy=CALM)
    for number in range(2):
        own = [LOSS, f"Nobody owns pager {number}."] if number in raisers else None
        state = voted(state, number, **{"concerns": own} if own else {})
    return state


CONCERNS = st.fixed_dictionaries(
    {"text": st.sampled_from(["Slow", "Unsafe", "Untested"])},
    optional={"severity": st.sampled_from(["blocker", "major", "minor"])},
).flatmap(
    lambda concern: st.sampled_from(
        [concern] + [concern | {"path": path, "line": n} for path in "ab" for n in (1, 2, 40)]
    )
)


@given(st.lists(st.lists(CONCERNS, max_size=4), min_size=2, max_size=4))
def test_every_concern_is_in_one_finding_and_no_approval_passes_a_blocker(raised):
    state = opened(len(raised), policy=CALM | {"overlap": 1})
    for number, own in enumerate(raised):
        state = voted(state, number, concerns=["Licence fees double", "No rollback plan", *own])
    said = [
        (one.agent_id, text, detail)
        for one in state.round.opinions
        for text, detail in zip(one.concerns, one.details, strict=True)
    ]
    found = [(c.agent_id, c.text) for one in state.round.findings for c in one.concerns]
    assert sorted(found) == sorted((author, text) for author, text, _ in said)
    for author, text, detail in said:
        assert any(
            (author, text) in [(c.agent_id, c.text) for c in one.concerns]
            and detail.path in (None, one.path)
            and abs((detail.line or one.line or 0) - (one.line or 0)) < 3
            for one in state.round.findings
        )
    has_blocker = any(detail.severity == "blocker" for *_, detail in said)
    assert state.resolution == ("escalated" if has_blocker else "approved")


def test_two_wordings_of_one_fault_are_one_finding_only_at_one_place():
    first = (
        "A second refund can pay out more than the customer paid, as earlier refunds are ignored."
    )
    second = "Earlier refunds are no longer subtracted, so repeated refunds exceed the amount paid."

    def findings(line):
        state = opened()
        for number, (text, place) in enumerate([(first, 3), (second, line)]):
            own = [{"text": text, "path": "refund.py", "line": place}, ["Docs?", "Pager?"][number]]
            state = voted(state, number, "reject", concerns=own, embed=embed)
        return [[c.text for c in one.concerns] for one in state.round.findings if one.path]

    assert findings(4) == [[first, second]]
    assert findings(90) == [[first], [second]]


def test_a_concern_with_no_severity_is_major_only_in_a_rejection():
    state = voted(voted(opened(), 0), 1, "reject")
    assert [one.details[0].severity for one in state.round.opinions] == ["minor", "major"]


def test_only_its_voter_or_a_decider_answers_a_blocker_and_the_last_one_ends_the_hold():
    state = held(0)
    [blocker] = state.round.blockers
    assert [(flag.reason, flag.holds) for flag in state.flags] == [("open_blocker", True)]
    for other in (agent("author"), agent("v1", "external"), agent("v0", role="viewer")):
        with pytest.raises(Forbidden):
            answering.answer(state, at(9), other, blocker.id, FIXED)
    for allowed in (agent("v0", "external"), agent("peer")):
        after = answering.answer(state, at(9), allowed, blocker.id, FIXED)
        assert (after.resolution, after.flags[0].holds) == ("approved", False)
        with pytest.raises(Conflict, match="already fixed"):
            answering.answer(after, at(9), allowed, blocker.id, FIXED)


def test_one_of_two_who_raised_a_blocker_cannot_close_it():
    state = held(0, 1)
    [blocker] = state.round.blockers
    state = answering.answer(state, at(9), agent("v0", "external"), blocker.id, FIXED)
    assert state.status == "escalated" and state.round.blockers
    state = answering.answer(state, at(9), agent("v1", "external"), blocker.id, FIXED)
    assert state.resolution == "approved"


def test_a_deciders_approval_dismisses_the_blockers_with_its_note():
    decision = NewDecision(resolution="approved", note="The job is rerun every night.")
    state = moves.decide(held(0), at(9), agent("peer"), decision)
    [closed] = [one for one in state.round.findings if not one.stands]
    assert (closed.state, closed.answers[0].note) == ("dismissed", decision.note)


@pytest.mark.parametrize(
    ("kind", "amended", "ends"),
    [
        ("person", None, "dismissed"),
        ("person", "Move billing to events, in one transaction.", "fixed"),
        ("model", None, "open"),
        ("model", "Move billing to events, soon.", "open"),
    ],
)
def test_a_blocker_that_is_not_raised_again_stands_unless_a_person_gave_it_up(kind, amended, ends):
    state = opened(policy=CALM)
    state = voted(voted(state, 0, "reject", concerns=[LOSS, "No rollback plan"]), 1)
    state.voters[0].kind = kind
    state = moves.next_round(state, at(5), NewRound(description=amended))
    because = "The nightly reconciliation job would find a lost invoice."
    state = voted(voted(state, 0, round=2, changed_because=because), 1, round=2)
    assert [one.state for one in state.round.carried if one.severity == "blocker"] == [ends]
    assert state.resolution == ("escalated" if ends == "open" else "approved")


def test_a_seat_cannot_pass_its_blocker_by_calling_it_minor():
    state = voted(voted(opened(policy=CALM), 0, "reject", concerns=[LOSS, "No rollback plan"]), 1)
    state.voters[0].kind = "model"
    softened = {"concerns": [LOSS | {"severity": "minor"}, "No rollback plan"]}
    state = moves.next_round(state, at(5))
    state = voted(voted(state, 0, changed_because="The nightly job finds it.", **softened), 1)
    assert [(one.id, one.state) for one in state.round.blockers] == [
        (state.rounds[0].blockers[0].id, "open")
    ]
