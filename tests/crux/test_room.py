from itertools import groupby

import pytest

from tests.debates.scripts import PERSONAS, choices, speaker, step


def test_each_line_is_written_by_its_own_seat_after_reading_the_one_before(hold, model):
    debate = hold()
    names = {persona.id: persona.name for persona in debate.personas}
    lines = debate.rooms[0].transcript
    asked = [request for request in model.requests if "step aside" in request.system]
    phases = [phase for phase, _ in groupby(line.phase for line in lines)]
    assert phases == ["entry", "steelman", "diagnosis", "resolution"]
    assert all(f"[{names[line.persona_id]}]" in line.content for line in lines)
    turns = [list(turn) for _, turn in groupby(lines, lambda line: line.persona_id)]
    for before, request in zip(turns[:-1], asked[1:], strict=True):
        assert request.system.endswith(f"{before[-1].content}\n</crux_room>")
        briefs = [persona["name"] for persona in PERSONAS if persona["brief"] in request.text]
        assert briefs == [speaker(request)]


def test_the_card_holds_each_personas_own_position_and_falsifier(hold):
    debate = hold()
    [card] = debate.cards
    assert {side.position for side in card.personas.values()} == {"YES", "NO"}
    assert all(f"[{p.name}]" in card.personas[p.id].falsifier for p in debate.personas)
    assert (card.resolved, card.resolution) == (False, None)
    assert card.question.startswith("Must a reserve pay out") and "Replay" in card.next_test
    assert card.transcript == debate.rooms[0].transcript


def test_a_steelman_is_refused_then_corrected(hold):
    def verdict(request):
        if "No, it is about payroll." not in request.system:
            return {"reply": "No, it is about payroll.", "accurate": "no"}
        return None

    def steelman(request):
        return {"steelman": "You fear for payroll."} if "payroll" in request.user else None

    [room] = hold(2, {"verdict": verdict, "steelman": steelman}).rooms
    first, refusal, second, consent = room.transcript[1:5]
    assert (refusal.confirms, consent.confirms) == (False, True)
    assert first.about == second.about == refusal.persona_id
    assert second.content == "You fear for payroll."
    assert sorted(room.confirmed) == sorted(room.personas)


def test_a_line_may_quote_with_an_ellipsis(hold):
    said = "You think that “reserves … are for decades”."
    assert hold(2, {"steelman": {"steelman": said}}).rooms[0].transcript[1].content == said


def test_three_refused_steelmans_stall_the_room(hold):
    debate = hold(2, {"verdict": {"accurate": "no"}})
    [room] = debate.rooms
    assert (room.status, room.phase, room.confirmed) == ("stalled", "steelman", [])
    assert [line.confirms for line in room.transcript[2::2]] == [False] * 3
    assert "in 3 tries" in room.stalled_because
    assert debate.cards == []


@pytest.mark.parametrize(
    "question",
    ["Is bitcoin a store of value?", "Why do drawdowns matter?", "Is it a hedge, or a bet?"],
)
def test_a_question_must_be_yes_or_no_and_narrower_than_the_topic(hold, question):
    script = {"entry": lambda r: None if "last try failed" in r.user else {"question": question}}
    assert hold(2, script).cards[0].transcript[0].content.startswith("Does a 70% drawdown")


def test_a_cause_that_fails_its_test_is_ruled_out(hold, model):
    def grant(request):
        return {"would_agree": "no"} if "span of time" in request.user else None

    assert hold(2, {"grant": grant}).cards[0].disagreement_type == "evidence"
    offered = [choices(r, "kind") for r in model.requests if step(r) == "cause"]
    assert ["horizon" in kinds for kinds in offered] == [True, False]


def test_matching_positions_resolve_the_card_and_say_what_changed(hold):
    [card] = hold(2, {"stand": {"position": "NO"}}).cards
    assert card.resolved
    assert card.resolution.startswith("The payroll example moved me")


@pytest.mark.parametrize(
    "cheap",
    [
        {"stand": {"position": "YES"}, "change": {"moved": "no"}},
        {"stand": {"position": "YES"}, "change": {"what_changed": "The others convinced me."}},
        {"stand": {"falsifier": "Nothing would change my mind."}},
        {"stand": {"falsifier": "n/a"}},
        {"cause": {"diagnosis": "None."}},
        {"cause": {"diagnosis": "horizon"}},
        {"grant": {"reply": "would_agree: yes"}},
        {"cause": {"diagnosis": "Trader …, while Treasurer …"}},
    ],
)
def test_a_cheap_exit_makes_no_card(hold, cheap):
    debate = hold(2, cheap)
    assert (debate.rooms[0].status, debate.cards) == ("stalled", [])


def test_two_who_answer_alike_for_opposite_reasons_get_the_question_again(hold):
    def is_again(request):
        return "All gave the same answer" in request.user or "Is it cash" in request.system

    script = {
        "question": lambda r: {"question": "Is it cash that we need?"} if is_again(r) else None,
        "stand": lambda r: {"position": "NO" if is_again(r) and speaker(r) == "Trader" else "YES"},
        "change": {"moved": "no"},
    }
    [card] = hold(2, script).cards
    assert (card.question, card.resolved) == ("Is it cash that we need?", False)


def test_a_question_passes_whose_words_all_stand_in_a_pasted_document(hold):
    pasted = f"Our reserves. {'Does a 70% drawdown rule out a reserve, Treasurer or Trader? ' * 3}"
    assert hold(2, topic=pasted + "A reserve must pay out within a year.").cards


def test_a_test_that_one_refuses_is_amended_once_and_then_left_off_the_card(hold):
    other = {"accepts": "no", "reply": "Hold a tenth for a year, and count the forced sales."}
    amended = {"accept": lambda r: None if "Hold a tenth" in r.user else other}
    assert hold(2, amended).cards[0].next_test == other["reply"]
    assert hold(2, {"accept": other}).cards[0].next_test is None
