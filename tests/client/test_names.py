"""Names and words work over HTTP and in Python as they do on the command line."""

import pytest

from tests.proposals.teams import refused
from unswayed import Client
from unswayed.errors import Invalid, NotFound

PROPOSALS = "/api/projects/default/proposals"


def test_a_voter_is_named_by_name_or_id_and_sits_once(org):
    ana, bo = org.add("Ana"), org.add("Bo Ek")

    made = org.admin.ok("POST", PROPOSALS, title="T", required=["ana", ana.id, " BO  EK"])
    unknown = org.admin.post(PROPOSALS, json={"title": "T", "required": ["Ana", "Cy"]})

    assert made["required"] == [ana.id, bo.id]
    refused(unknown, 422, "There is no agent 'Cy'. There are: ")
    assert unknown.json()["field"] == "required"


def test_in_python_a_voter_who_is_absent_is_not_found(client):
    client.add_agent("Vi", "person", role="viewer")
    with pytest.raises(NotFound, match="There is no agent 'Cy'"):
        client.propose("T", voters=["owner", "Cy"])
    with pytest.raises(Invalid, match="viewer"):
        client.propose("T", voters=["owner", "Vi"])


def test_an_id_wins_over_a_name_that_imitates_it(org):
    ana = org.add("Ana")
    org.add(ana.id)

    made = org.admin.ok("POST", PROPOSALS, title="T", required=[ana.id, "Admin"])

    assert made["required"][0] == ana.id


def test_a_key_and_a_link_are_made_for_a_name(org):
    ana = org.add("Ana / ops")
    with Client(org.server.url, org.admin.key) as admin:
        key = admin.renew_key("ana / ops").key
        assert "/login?token=" in admin.invite("Ana / ops").url

    with Client(org.server.url, key) as renewed:
        assert renewed.me().id == ana.id
    assert ana.get("/api/me").status_code == 401


def test_a_project_is_named_by_name(org):
    id = org.admin.ok("POST", "/api/projects", name="Billing")["id"]
    nested = org.admin.ok("POST", "/api/projects", name="acme/api")["id"]
    voters = [org.add("Ana").id, org.admin.id]

    made = org.admin.ok("POST", "/api/projects/billing/proposals", title="T", required=voters)
    with Client(org.server.url, org.admin.key) as admin:
        assert admin.propose("T", voters=voters, project="acme/api").project_id == nested

    [listed] = org.admin.ok("GET", "/api/projects/Billing/proposals")
    assert (made["project_id"], listed["id"]) == (id, made["id"])
    assert org.admin.ok("PATCH", "/api/projects/billing", name="Bills")["id"] == id


@pytest.mark.parametrize(("word", "result"), [("approve", "approved"), ("reject", "rejected")])
def test_a_decision_takes_the_word_of_a_vote(team, word, result):
    team.propose()
    team.move(team.author, "escalate")
    with Client(team.org.server.url, team.admin.key) as admin:
        assert admin.decide(team.id, word, "I read it.").resolution == result
