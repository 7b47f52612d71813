import asyncio

import pytest

from tests.debates.scripts import LIVELY, PERSONAS, lively, speaker, step, steps
from tests.standins.openai import Refusal


def test_a_room_opens_at_the_thresholds_and_its_card_comes_back(hold):
    debate = hold(2, {"detector": {"confidence": 0.71}})
    [room], [card], [candidate] = debate.rooms, debate.cards, debate.candidates
    assert (room.status, room.phase, room.card_id) == ("finished", "card", card.id)
    assert candidate.room_id == card.room_id == room.id
    assert card.source_messages == [message.id for message in debate.messages[:3]]
    assert (debate.messages[3].kind, debate.messages[3].card_id) == ("card", card.id)


@pytest.mark.parametrize(
    ("personas", "detector", "cause"),
    [
        (2, {"confidence": 0.7}, "The confidence is not above 0.7."),
        (2, {"confidence": 0.0, "personas": []}, "Fewer than two personas are opposed."),
        (2, {"personas": ["Trader", "Trader"]}, "Fewer than two personas are opposed."),
        (3, {}, "It spans fewer than three messages."),
    ],
)
def test_below_a_threshold_the_candidate_is_kept_and_no_room_opens(hold, personas, detector, cause):
    debate = hold(personas, {"detector": detector}, turns="round_robin")
    assert debate.rooms == []
    assert [candidate.passed_over for candidate in debate.candidates] == [cause]


def test_two_messages_are_not_even_judged(hold):
    assert hold(2, max_messages=2).candidates == []


def test_the_threshold_can_be_tuned(hold):
    assert len(hold(2, {"detector": {"confidence": 0.5}}, threshold=0.4).rooms) == 1


def test_the_fast_model_judges(monkeypatch, model, request):
    monkeypatch.setenv("UNSWAYED_FAST_MODEL", "openai:fast")
    request.getfixturevalue("hold")(2)
    assert {step(r) for r in model.requests if r.model == "fast"} == {"detector"}


@pytest.mark.parametrize("fast", ["", "openai:fast"])
@pytest.mark.parametrize("is_pinned", [False, True])
def test_a_named_model_judges_when_the_seats_are_named(
    monkeypatch, model, request, fast, is_pinned
):
    monkeypatch.setenv("UNSWAYED_FAST_MODEL", fast)
    hold, ours = request.getfixturevalue("hold"), ["openai:a", "openai:b"]
    pinned = [persona | {"model": name} for persona, name in zip(PERSONAS, ours, strict=False)]
    assert (hold(pinned) if is_pinned else hold(2, models=ours)).cards
    assert {r.model for r in model.requests} == {"a", "b"}


def test_a_detector_that_fails_says_so_once_and_the_talk_goes_on(hold):
    debate = hold(2, {"detector": Refusal(401)}, max_messages=7)
    assert [message.kind for message in debate.messages].count("notice") == 1
    assert (debate.status, debate.candidates) == ("finished", [])


def test_a_message_sources_one_room_at_most_and_the_cap_on_rooms_holds(hold):
    debate = hold(2, max_messages=12, max_rooms=2)
    first, second = debate.rooms
    assert not set(first.source_messages) & set(second.source_messages)
    assert sum(message.kind == "say" for message in debate.messages) == 12


def test_two_rooms_overlap_in_time_and_a_challenge_opens_a_third(hold):
    seated, both_open = set(), asyncio.Event()

    async def script(request):
        if "entry" in steps(request):
            seated.add(speaker(request))
            if len(seated) == 2:
                both_open.set()
            await both_open.wait()
        return lively(request)

    debate = hold(4, script, **LIVELY)
    first, second, third = debate.rooms
    assert second.started_at < first.ended_at
    assert not set(first.personas) & set(second.personas)
    challenged = next(room for room in (first, second) if room.card_id == third.challenges)
    challenge = next(m for m in debate.messages if m.id in third.source_messages)
    assert third.personas == [challenge.persona_id, *challenged.personas]
    assert len(debate.cards) == 3


def test_a_room_sees_the_channel_as_at_entry_and_only_its_card_comes_back(hold, model):
    debate = hold(4, {"comment": {"move": "comment"}}, **LIVELY | {"max_rooms": 1})
    [room] = debate.rooms
    later = [m for m in debate.messages if m.kind == "say" and m.timestamp > room.started_at]
    inside = [request for request in model.requests if "step aside" in request.system]
    outside = [request for request in model.requests if request not in inside]
    assert later
    assert not any(message.content in request.text for message in later for request in inside)
    assert not any(room.transcript[1].content in request.text for request in outside)
    assert any(debate.cards[0].diagnosis in request.text for request in outside)


def test_of_three_the_third_waits_for_the_card_and_may_challenge_it(hold, model):
    debate = hold(3, max_messages=6, max_rooms=2, turns="round_robin")
    first, second = debate.rooms
    between = [m for m in debate.messages if first.started_at < m.timestamp < first.ended_at]
    assert between == []
    assert (second.challenges, len(second.personas)) == (first.card_id, 3)
    challenge = next(m for m in debate.messages if m.id in second.source_messages)
    last = [request for request in model.requests if "stand" in steps(request)][-1]
    assert f"challenges their earlier card: {challenge.content}" in last.system


def test_each_outsider_is_offered_a_card_once_also_past_the_cap(hold, model):
    debate = hold(4, {"comment": {"move": "comment"}}, max_messages=6, turns="round_robin")
    offered = sorted(speaker(r).lower() for r in model.requests if step(r) == "comment")
    assert offered == sorted({p.id for p in debate.personas} - set(debate.rooms[0].personas))
    card, *comments = debate.messages[6:]
    assert [comment.reply_to for comment in comments] == [card.id, card.id]


def test_challenges_to_challenges_stop_at_their_cap(hold):
    debate = hold(4, max_messages=6, max_rooms=50, turns="round_robin")
    by_card = {room.card_id: room for room in debate.rooms}

    def depth(room):
        return 1 + depth(by_card[room.challenges]) if room.challenges else 0

    assert debate.status == "finished"
    assert max(map(depth, debate.rooms)) == 2


def test_challenges_that_open_no_room_are_told_why_once(hold):
    debate = hold(4, max_messages=6, max_rooms=1, turns="round_robin")
    assert (
        len([message for message in debate.messages if message.card_id and message.persona_id]) == 2
    )
    notices = [message.content for message in debate.messages if message.kind == "notice"]
    assert notices == ["That challenge opens no room: the debate is at its cap on rooms."]


def test_a_challenge_that_only_fills_in_the_form_is_a_skip(hold):
    debate = hold(3, {"comment": {"message": "move"}}, max_messages=6, turns="round_robin")
    assert debate.cards
    assert [room.challenges for room in debate.rooms] == [None] * len(debate.rooms)


def test_a_room_that_fails_posts_one_line_and_the_talk_goes_on(hold):
    debate = hold(2, {"cause": Refusal(401)}, max_messages=5)
    [room] = debate.rooms
    assert (room.status, room.phase, len(room.transcript)) == ("stalled", "diagnosis", 6)
    assert [m.kind for m in debate.messages] == ["say"] * 3 + ["notice"] + ["say"] * 2
    assert "stalled at the diagnosis" in debate.messages[3].content
    assert (debate.status, debate.cards) == ("failed", [])
    assert room.stalled_because in debate.ended_because


@pytest.mark.parametrize("spreads", [False, True])
def test_rooms_that_an_outage_stalled_go_on_at_a_retry(hold, client, model, spreads):
    def outage(request):
        is_down = step(request) == "why" or (spreads and "why" in map(step, model.requests))
        return Refusal(500) if is_down else lively(request)

    stalled = hold(4, outage, **LIVELY)
    assert (stalled.status, {room.status for room in stalled.rooms}) == ("failed", {"stalled"})
    model.script = lively
    client.retry(stalled.id)
    client.wait(stalled.id)
    debate = client.get_debate(stalled.id)
    assert (debate.status, {room.status for room in debate.rooms}) == ("finished", {"finished"})
    for before, after in zip(stalled.rooms, debate.rooms, strict=False):
        assert after.transcript[: len(before.transcript)] == before.transcript
        assert after.stalled_because is None


def test_a_room_whose_replies_are_of_no_use_stalls_for_good(hold):
    debate = hold(2, {"why": lambda request: "No idea."})
    assert (debate.status, debate.rooms[0].status) == ("finished", "stalled")
