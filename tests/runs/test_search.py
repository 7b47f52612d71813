"""Words in any order, over all that the reader may see."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.compatibility import sample
from tests.councils.scripts import SYNTHESIS
from tests.debates import scripts as debates
from tests.proposals.scripts import opinion
from unswayed.text import search_terms


def found(reader, kind, words, **params):
    response = reader.get(f"/api/{kind}", params={"search": words, **params})
    assert response.status_code == 200, response.text
    return [one["id"] for one in response.json()]


@pytest.mark.parametrize(
    ("text", "search", "is_found"),
    [
        ("Bitcoin as a store of value", "VALUE bitcoin", True),
        ("We cached the prices.", "why do we cache a price?", True),
        ("Call `refund_order()` twice", "refund", True),
        ("The café's menu", "cafe", True),
        ("建议先迁移数据库", "数据库", True),
        ("建议先迁移数据库", "库", True),
        ("Bitcoin as a store of value", "bitcoin gold", False),
        ("Bitcoin as a store of value", "bitcoin OR gold", False),
    ],
)
def test_what_a_search_finds(text, search, is_found):
    assert search_terms.of_texts([text]).issuperset(search_terms.of_search(search)) == is_found


@given(st.text())
def test_any_text_is_found_by_itself_with_terms_that_are_no_syntax(text):
    terms = search_terms.of_search(text)
    assert search_terms.of_texts([text]).issuperset(terms)
    assert all(term.isascii() and term.isalnum() for term in terms)


def test_an_opinion_is_found_only_once_it_is_revealed(team):
    id = team.propose(options=["Kafka", "RabbitMQ"])["id"]
    team.send(0, choice="Kafka", conditions=["The zebra has migrated."])
    for words in ("events billing", "rabbitmq", "Event-sour"):
        assert found(team.author, "proposals", words) == [id]
    sealed = ("zebra", "checkout latency", "rollback")
    assert not any(found(team.admin, "proposals", words) for words in sealed)
    team.send(1, "reject")
    assert all(found(team.admin, "proposals", words) == [id] for words in sealed)
    assert found(team.admin, "proposals", "zebra", status="resolved") == []

    cut_short = team.propose()["id"]
    team.voters[0].ok("POST", f"{team.path}/opinions", **opinion(reasoning="An okapi."))
    team.move(team.author, "escalate")
    assert found(team.admin, "proposals", "okapi") == []
    team.move(team.admin, "decision", resolution="reject", note="No giraffes.")
    assert found(team.admin, "proposals", "okapi giraffe") == [cut_short]


def test_results_come_in_pages_and_no_words_are_syntax(team):
    ids = [team.propose(title=f"Plan {number}")["id"] for number in range(3)][::-1]
    assert found(team.admin, "proposals", "plan", limit=2) == ids[:2]
    assert found(team.admin, "proposals", "plan", after=ids[1]) == ids[2:]
    assert found(team.admin, "projects/default/proposals", "plan 0") == ids[2:]
    assert found(team.admin, "proposals", '"plan* -(billing): ^') == ids
    for words in ("plan NEAR(x", "*", "'; --", "%", "plan & !nothing"):
        assert found(team.admin, "proposals", words) == []
    team.admin.ok("DELETE", f"/api/proposals/{ids[0]}")
    assert found(team.admin, "proposals", "plan") == ids[1:]


def test_cards_messages_and_answers_are_found_by_those_who_see_them(org, model):
    model.script = sample.everyone
    ana, cast = org.add("Ana"), {"personas": debates.PERSONAS, **debates.LIVELY}
    debate = ana.ok("POST", "/api/debates", topic=debates.TOPIC, **cast)["id"]
    council = ana.ok("POST", "/api/councils", question="Which queue?")["id"]
    assert {ana.settled(id)["status"] for id in (debate, council)} == {"finished"}
    talk = ana.ok("GET", f"/api/debates/{debate}")
    said = next(one for one in talk["messages"] if one["kind"] == "say")
    for words in (talk["cards"][0]["question"], said["content"]):
        assert found(ana, "debates", words) == [debate]
    assert found(ana, "councils", SYNTHESIS[:100].rpartition(" ")[0]) == [council]

    assert found(org.admin, "councils", "queue") == []
    ana.ok("POST", f"/api/runs/{council}/move", project="default")
    assert found(org.admin, "councils", "queue") == [council]


def test_the_command_searches(cli, client):
    for name in ("Ana", "Bo"):
        client.add_agent(name, "person")
    id = client.propose("Bitcoin as a store of value", voters=["Ana", "Bo"]).id
    assert id in cli("list", "proposals", "--search", "value bitcoin").stdout
    assert "No proposals have" in cli("list", "proposals", "--search", "gold").stderr
    assert "not on packs" in cli("list", "packs", "--search", "gold").stderr
