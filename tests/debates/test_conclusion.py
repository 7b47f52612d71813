import json

import pytest

from tests.debates.scripts import PERSONAS, TOPIC, labels, lively, playing, speaker, step, steps
from tests.standins.openai import Refusal

QUIET = {"comment": {"move": "comment"}}


def test_three_personas_are_all_heard_and_get_a_card_in_16_calls_and_a_conclusion_in_one(
    hold, model
):
    debate = hold(3, QUIET, max_messages=8)
    asked = [steps(request) for request in model.requests]
    before_the_room = model.requests[: next(n for n, some in enumerate(asked) if "entry" in some)]
    heard = {speaker(request) for request in before_the_room if step(request) == "turn"}
    assert heard == {persona.name for persona in debate.personas}
    assert asked.index(["accept", "stand"]) + 1 <= 16
    assert asked.count(["conclusion"]) == 1


def test_a_point_that_nothing_bears_out_is_dropped_and_an_open_card_is_never_left_out(hold):
    def conclusion(request):
        first = labels(request)[0]
        agreed = [
            {"text": "All want the reserve to last.", "sources": [f"[{first}]", "m999"]},
            {"text": "Everyone loves gold in the end.", "sources": ["m999"]},
            {"text": "The matter is entirely settled.", "sources": []},
        ]
        return {"agreed": agreed, "open": []}

    debate = hold(3, QUIET | {"conclusion": conclusion}, max_messages=6)
    written, [card] = debate.conclusion, debate.cards
    assert [(point.text, point.sources) for point in written.agreed] == [
        ("All want the reserve to last.", [debate.messages[0].id])
    ]
    assert [(point.text, point.sources) for point in written.open] == [(card.question, [card.id])]
    assert [point.text for point in written.next_tests] == [card.next_test]
    own_words = {(one.persona_id, one.content) for one in debate.messages}
    own_words |= {(id, side.reasoning) for id, side in card.personas.items()}
    assert len(written.objections) == 3
    assert {(one.persona_id, one.text) for one in written.objections} <= own_words
    assert not any("reserve to last" in message.content for message in debate.messages)


def test_a_failed_conclusion_leaves_the_debate_finished_and_can_be_retried(hold, client, model):
    debate = hold(2, {"conclusion": Refusal(401)})
    assert (debate.status, debate.conclusion, len(debate.cards)) == ("finished", None, 1)
    assert "refused the key" in debate.conclusion_error

    model.script = lively
    model.requests.clear()
    client.retry(debate.id)
    client.wait(debate.id)
    again = client.get_debate(debate.id)
    assert again.conclusion and not again.conclusion_error and again.messages == debate.messages
    assert [step(request) for request in model.requests] == ["conclusion"]


def test_a_challenge_is_answered_its_cards_are_linked_and_the_conclusion_is_written_again(
    hold, client, model
):
    before = hold(2)
    client.challenge(before.cards[0].id, "A credit line covers the gap.")
    client.wait(before.id)
    debate = client.get_debate(before.id)
    old, new = debate.cards
    assert (old.superseded_by, new.challenges, new.superseded_by) == (new.id, old.id, None)
    assert new.answers.keys() == old.personas.keys()
    answering = [request for request in model.requests if "rejoinder" in steps(request)]
    assert all("A credit line covers the gap." in request.text for request in answering)
    assert all(old.personas[speaker(r).lower()].falsifier in r.user for r in answering)
    cited = {id for point in debate.conclusion.open for id in point.sources}
    assert new.id in cited and old.id not in cited
    assert debate.conclusion.last_message == debate.messages[-1].id


@pytest.mark.parametrize(
    ("script", "terms", "cause"),
    [
        ({"detector": Refusal(401)}, {}, "The detector failed to judge the chat."),
        ({}, {"max_rooms": 0}, "No rooms were allowed."),
        ({}, {"max_messages": 2}, "Too little was said"),
        ({"detector": {"confidence": 0.2}}, {}, "No disagreement was strong enough"),
    ],
)
def test_a_debate_with_no_room_names_the_real_cause(hold, script, terms, cause):
    assert hold(2, script, **terms).no_room_because.startswith(cause)


def test_the_report_leads_with_the_conclusion_and_a_card_becomes_a_proposal(cli, model):
    model.script = playing(stand={"position": "NO"}, **QUIET)
    started = cli("debate", TOPIC, "--messages", 8, "--rooms", 1, "--json")
    debate = json.loads(started.stdout)
    [card] = debate["cards"]
    assert "The payroll example moved me" in started.stderr
    report = cli("show", debate["id"], "--format", "md").stdout
    assert report.index("the price can fall far. (message 1)") < report.index("Crux cards")
    assert "Replay the last fall" in cli("show", card["id"]).stdout

    for persona in PERSONAS[:2]:
        cli("agent", "add", persona["name"], "--kind", "person")
    voters = ("--voter", "Treasurer", "--voter", "Trader")
    proposal = json.loads(cli("propose", "--from", card["id"], *voters, "--json").stdout)
    assert proposal["title"] == f"Test: {card['question']}"
    assert "Replay the last fall" in proposal["description"]
    assert cli("propose", "--from", "nothing", *voters).exit_code == 1
