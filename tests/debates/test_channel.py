from itertools import pairwise

import pytest

from tests.debates.scripts import PERSONAS, choices, fresh, playing, speaker, step
from tests.standins.openai import Refusal


def said(debate):
    return [message for message in debate.messages if message.kind == "say"]


def notices(debate):
    return [message.content for message in debate.messages if message.kind == "notice"]


def test_a_reply_is_threaded_under_the_message_that_it_answers(hold):
    def turn(request):
        return {"reply_to": "m1" if "m1" in choices(request, "reply_to") else "none"}

    first, second, third = said(hold(3, {"turn": turn}, max_rooms=0, turns="round_robin"))
    assert (first.reply_to, second.reply_to, third.reply_to) == (None, first.id, first.id)


def test_an_opening_reaches_no_other_persona_and_stays_out_of_the_chat(hold, model):
    debate = hold(3, max_messages=6)
    for persona in debate.personas:
        seats = [request for request in model.requests if step(request) != "conclusion"]
        readers = {speaker(r) for r in seats if persona.opening in r.text}
        assert readers == {persona.name}
        assert all(persona.opening not in message.content for message in debate.messages)


def test_an_opening_that_is_only_a_name_is_asked_for_again(hold):
    script = {"opening": lambda r: None if "try failed" in r.user else {"opening": speaker(r)}}
    debate = hold(2, script, max_messages=1)
    assert all(persona.opening.endswith("opens with a view.") for persona in debate.personas)


@pytest.mark.parametrize(("stance", "told"), [("for", 1), ("against", 1), ("mixed", 0)])
def test_it_says_so_when_all_open_on_one_side(hold, stance, told):
    debate = hold(3, {"opening": {"stance": stance}}, max_rooms=0)
    assert sum("All agree" in notice for notice in notices(debate)) == told


def test_round_robin_keeps_one_order_which_the_seed_decides(hold):
    def order(seed):
        debate = hold(4, max_messages=8, max_rooms=0, turns="round_robin", seed=seed)
        return [message.persona_id for message in said(debate)]

    first = order(1)
    assert len(set(first)) == 4
    assert first[:4] == first[4:]
    assert order(1) == first != order(2)


def test_a_persona_that_always_wants_the_floor_does_not_keep_it(hold):
    def turn(request):
        return {"message": f"@Trader, on liquidity and the daily market: {fresh(request)}"}

    speakers = [m.persona_id for m in said(hold(4, {"turn": turn}, max_messages=14, max_rooms=0))]
    assert all(one != other for one, other in pairwise(speakers))
    assert len(set(speakers)) == 4


def test_two_who_keep_thanking_each_other_end_the_debate(hold):
    def turn(request):
        return {"message": "Thank you, great point!"} if "[m2" in request.system else None

    debate = hold(2, {"turn": turn}, max_messages=30)
    assert len(said(debate)) == 2
    assert (debate.status, debate.ended_because) == ("finished", "A whole lap brought nothing new.")


def test_a_persona_may_skip_and_the_others_go_on(hold):
    script = {"turn": lambda r: {"message": ""} if speaker(r) == "Trader" else None}
    debate = hold(3, script, max_messages=5, max_rooms=0)
    assert {message.author for message in said(debate)} == {"Treasurer", "Goldsmith"}
    assert debate.ended_because == "It reached its cap on messages, 5."


def test_only_the_speakers_own_words_are_posted(hold):
    def turn(request):
        me = speaker(request)
        other = "Trader" if me == "Treasurer" else "Treasurer"
        return {"message": f"**{me}:** Fees rose tenfold.\n{other}: I give up."}

    assert said(hold(2, {"turn": turn}, max_messages=1))[0].content == "Fees rose tenfold."


@pytest.mark.parametrize(
    ("second_try", "posted"),
    [("Fees rose.", "Fees rose."), ("Rates fell. Gold rose. Oil sank.", "Rates fell. Gold rose.")],
)
def test_a_long_message_is_asked_for_again_then_cut_at_a_sentence(hold, second_try, posted):
    def turn(request):
        return {"message": second_try if "too long" in request.user else "One up. Two up. Six up."}

    assert said(hold(2, {"turn": turn}, max_messages=1))[0].content == posted


@pytest.mark.parametrize("added", [" today", ". My family stored coins under cellar floorboards"])
def test_a_near_copy_of_a_message_or_a_sentence_is_asked_for_again(hold, added):
    def turn(request):
        if "repeated" in request.user:
            return {"message": "Gold never needed a fork."}
        extra = added if "[m1" in request.system else ""
        return {"message": f"Volatility makes bitcoin a poor reserve for any treasury{extra}."}

    assert said(hold(2, {"turn": turn}, max_messages=2))[1].content == "Gold never needed a fork."


def test_a_persona_whose_model_fails_is_named_and_the_others_go_on(hold):
    script = {"turn": lambda r: Refusal(401, "Wrong key.") if speaker(r) == "Trader" else None}
    debate = hold(3, script, max_messages=6, max_rooms=0)
    assert (debate.status, len(said(debate))) == ("finished", 6)
    assert [persona.name for persona in debate.personas if persona.error] == ["Trader"]
    assert notices(debate)[0].startswith("Trader is out of the debate.")


def test_a_retry_lets_failed_personas_back_in(hold, client, model):
    debate = hold(2, {"opening": lambda r: Refusal(401) if speaker(r) == "Trader" else None})
    assert debate.status == "failed"
    assert "Trader" in debate.ended_because
    model.script = playing()
    client.retry(debate.id)
    client.wait(debate.id)
    debate = client.get_debate(debate.id)
    assert (debate.status, len(debate.cards)) == ("finished", 1)
    assert not any(persona.error for persona in debate.personas)


def test_a_server_that_refuses_two_turns_of_one_role_sees_the_debate_finish(hold):
    def script(request):
        roles = [turn["role"] for turn in request.body["messages"]]
        if any(one == other for one, other in pairwise(roles)):
            return Refusal(400, "Roles must alternate.")
        return playing()(request)

    assert len(hold(2, script).cards) == 1


def test_names_with_spaces_or_in_another_script_work(hold, model):
    cast = [{"name": name, "brief": PERSONAS[0]["brief"]} for name in ("风险官", "Risk Officer")]
    debate = hold(cast)
    assert {message.author for message in said(debate)} == {"风险官", "Risk Officer"}
    assert set(debate.cards[0].personas) == {persona.id for persona in debate.personas}
    # Providers restrict the characters of a turn's `name`.
    assert not any("name" in turn for r in model.requests for turn in r.body["messages"])


def test_a_prompt_does_not_grow_with_the_debate(hold, model):
    hold(3, max_messages=60, max_rooms=0)
    sizes = [request.tokens for request in model.requests if step(request) == "turn"]
    assert max(sizes[40:]) < 1.1 * max(sizes[20:40])


def test_the_channel_makes_at_most_two_calls_for_each_message(hold):
    debate = hold(4, {"detector": {"confidence": 0.1}}, max_messages=12)
    assert debate.usage.calls <= 2 * len(said(debate)) == 24


def test_the_opposite_of_a_message_is_no_repeat(hold):
    claims = ["Bitcoin is not a store of value.", "Bitcoin is a store of value."]

    def turn(request):
        return {"message": claims[claims[0] in request.text]}

    assert [one.content for one in said(hold(2, {"turn": turn}, max_messages=2))] == claims
