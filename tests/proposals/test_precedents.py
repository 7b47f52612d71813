"""Earlier decisions reach new ones."""

import json
import re

from tests.proposals.scripts import ballot, panel
from tests.proposals.teams import NO_FLAGS, refused

KAFKA = "Move billing onto Kafka: each invoice change becomes an event on a Kafka topic."
REWORDED = "Publish all changes to invoices as Kafka events, and have billing consume them."
LUNCH = "Move the team lunch to Thursday, since each Friday half of us are away."
WHY = "Nobody here can run a broker at night."


def earlier_in(request):
    found = re.search(r"The team decided these.*</earlier_decisions>", request.text, re.DOTALL)
    return found[0] if found else ""


def test_a_seat_reads_in_under_400_words_why_the_same_text_was_rejected(client, model):
    def decided(text):
        return client.get_proposal(client.wait(client.propose("Use Kafka", text).id).id)

    def at_length(request):
        words = " ".join(f"{request.user[20:24]}{number}" for number in range(600))
        return ballot(request, "reject", rationale=f"{WHY} {words}")

    client.change_project("default", policy={"flags": NO_FLAGS | {"identical_reasoning": "off"}})
    model.script = at_length
    old = [decided(text) for text in (f"{KAFKA} Soon.", REWORDED, KAFKA)]
    model.requests.clear()
    again = decided(KAFKA)

    assert again.related[0] == old[-1].id and len(again.related) == 3
    for told in map(earlier_in, model.requests):
        assert "This same text: rejected on" in told and f"Why: {WHY}" in told
        assert len(told.split()) < 400


def test_voters_get_the_closest_decision_of_their_project_with_its_dissent(team):
    team.configure(policy={"max_rounds": 1})
    team.propose(title="Team lunch", description=LUNCH)
    team.vote("reject", "reject")
    old = team.propose(title="Use Kafka", description=KAFKA)["id"]
    dissent = team.vote("approve", "reject")["rounds"][0]["opinions"][0]["reasoning"]
    undecided = team.id
    assert team.propose(title="Kafka for invoices", description=REWORDED)["related"] == []
    team.admin.ok("POST", f"/api/proposals/{undecided}/decision", resolution="reject", note=WHY)

    assert team.propose(title="Kafka for invoices", description=REWORDED)["related"] == [old]
    [told] = team.read(team.voters[0])["precedents"]
    assert (told["resolution"], told["dissent"], told["same_text"]) == ("rejected", dissent, False)
    assert told["why"].startswith(WHY)

    team.admin.ok("POST", "/api/projects", name="Other")
    body = {"title": "Use Kafka", "description": KAFKA, "required": ["PM A", "PM B"]}
    path = "/api/projects/Other/proposals"
    assert team.author.ok("POST", path, **body)["related"] == []
    assert team.author.ok("POST", path, **body, cites=[old])["related"] == [old]
    refused(team.author.post(path, json=body | {"cites": [team.id]}), 422, "no decision to cite")
    refused(team.author.post(path, json=body | {"cites": ["none"]}), 422, "no proposal 'none'")

    team.admin.ok("DELETE", f"/api/proposals/{old}")
    assert WHY not in str(team.read())


def test_a_provider_that_never_read_a_decision_gets_it_only_if_it_is_cited(cli, model, monkeypatch):
    def review(provider, *options):
        model.requests.clear()
        seats = [f"--model={provider}:{name}" for name in "ab"]
        done = cli("review", "-", *seats, *options, "--json", input=KAFKA)
        return json.loads(done.stdout)["id"], done.stderr, set(map(earlier_in, model.requests))

    monkeypatch.setenv("UNSWAYED_ENDPOINTS", json.dumps({"lab": {"url": model.url}}))
    model.script = panel("reject")
    old, _, _ = review("lab")
    second, said, told = review("openai")
    assert told == {""}
    assert "The same text was rejected" in said and f"cite {old}" in said
    cli("delete", second)
    _, said, [told] = review("openai", "--cites", old)
    assert "rejected on" in told and "not sent" not in said
