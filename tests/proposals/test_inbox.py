"""Whatever waits is in the inbox of someone who can move it."""

import re
import threading

import pytest

from tests.proposals.scripts import ballot, panel, seat_of
from tests.proposals.teams import refused
from tests.standins.openai import Refusal


def inbox(member):
    return [proposal["id"] for proposal in member.ok("GET", "/api/inbox")]


def on_home(member):
    return re.search(r'(?s)<section id="waiting".*?</section>', member.get("/").text)[0]


def test_list_inbox_has_the_escalations_that_i_may_decide(cli, model, client):
    model.script = panel()
    for number in range(4):
        client.wait(client.propose(f"Plan {number}", "Cache prices.").id)
    assert re.findall(r"Plan \d", cli("list", "inbox").stdout) == [f"Plan {n}" for n in range(4)]
    assert "And 3 more." in cli("list", "inbox", "--limit", 1).stderr


def test_my_own_escalations_do_not_crowd_out_one_that_i_may_decide(team):
    for by in [team.author] * 12 + [team.admin]:
        team.propose(by=by)
        team.move(by, "escalate")
    assert inbox(team.author) == [team.id] and team.id in on_home(team.author)
    assert inbox(team.voters[0]) == []


def test_a_cut_list_on_home_says_how_many_more(team):
    for _ in range(53):
        team.propose()
    home = on_home(team.voters[0])
    assert "And 3 more." in home and team.id not in home
    assert team.id in team.voters[0].get("/" + re.search(r"\?waiting_after=\w+", home)[0]).text


@pytest.mark.parametrize("kind", ["person", "external"])
def test_a_failed_seat_reaches_the_author_and_if_that_is_no_person_the_admins(team, model, kind):
    model.script = lambda r: ballot(r) if seat_of(r) == "Tester" else Refusal(401)
    author = team.org.add("Opener", kind)
    team.propose(0, by=author, seats=True)
    author.settled(team.id)
    assert (inbox(author), inbox(team.admin)) == ([team.id], [team.id] * (kind == "external"))
    assert "No opinion came from Simplifier" in on_home(author) and "Retry" in on_home(author)

    model.script = panel("reject")
    author.ok("POST", f"/api/runs/{team.id}/retry")
    author.settled(team.id)
    assert inbox(author) == inbox(team.admin) == []


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [("PATCH", "", {"active": False}), ("PATCH", "", {"role": "viewer"}), ("DELETE", "/key", {})],
    ids=["deactivated", "viewer", "revoked"],
)
class TestAnAgentWhoCanNoLongerAct:
    def test_as_the_author_between_rounds_reaches_the_admins(self, team, method, path, body):
        team.propose()
        team.vote("approve", "reject")
        assert inbox(team.admin) == []
        team.admin.ok(method, f"/api/agents/{team.author.id}{path}", **body)
        assert "Its author, Author," in on_home(team.admin) and "Next round" in on_home(team.admin)
        team.move(team.admin, "rounds")
        assert inbox(team.admin) == []

    def test_as_a_voter_reaches_the_author_and_the_admins(self, team, method, path, body):
        team.propose()
        team.vote("approve")
        team.admin.ok(method, f"/api/agents/{team.voters[0].id}{path}", **body)
        assert inbox(team.author) == inbox(team.admin) == []
        team.admin.ok(method, f"/api/agents/{team.voters[1].id}{path}", **body)
        assert inbox(team.author) == inbox(team.admin) == [team.id]
        assert re.search("PM B .* that vote cannot come.*escalate", on_home(team.admin))


@pytest.mark.parametrize(("kind", "field"), [("council", "question"), ("debate", "topic")])
def test_a_failed_council_or_debate_waits_for_its_author(team, model, kind, field):
    author = team.author
    id = author.ok("POST", f"/api/{kind}s", **{field: "Which queue?"})["id"]
    author.settled(id)
    assert f"The {kind} stopped." in on_home(author) and id not in team.admin.get("/").text
    assert inbox(author) == []

    refused(team.admin.delete(f"/api/inbox/runs/{id}"), 404)
    author.post(f"/inbox/{id}/dismiss")
    assert id not in on_home(author)
    author.ok("POST", f"/api/runs/{id}/retry")
    author.settled(id)
    assert [run["title"] for run in author.ok("GET", "/api/inbox/runs")] == ["Which queue?"]


def test_a_council_that_i_stopped_myself_does_not_wait_for_me(team, model):
    released = threading.Event()
    model.script = lambda request: released.wait(60) and "Late."
    asked = {"question": "Which?", "project": "default"}
    ids = [team.author.ok("POST", "/api/councils", **asked)["id"] for _ in range(2)]
    for id, by in zip(ids, (team.author, team.admin), strict=True):
        by.ok("POST", f"/api/runs/{id}/cancel")
    released.set()
    assert [run["id"] for run in team.author.ok("GET", "/api/inbox/runs")] == ids[1:]


def test_list_inbox_has_a_failed_council_with_its_cause_and_command(cli, model, client):
    id = client.start_council("Which queue?").id
    error = client.wait(id).error
    listed = cli("list", "inbox").stdout
    assert " ".join(error.split()) in listed and f"unswayed retry {id}" in listed
    assert cli("list", "inbox", "--json").stdout == "[]\n"
    assert cli("dismiss", id).exit_code == 0
    assert "Nothing waits" in cli("list", "inbox").stderr


def test_a_council_that_was_dismissed_stays_so_when_it_is_moved(client):
    id = client.wait(client.start_council("Which queue?").id).id
    client.dismiss(id)
    client.move(id, "default")
    assert client.stopped_runs() == []
