"""What `tests/api/test_private.py` cannot walk: how people come into one, and leave it."""

import pytest

from tests.proposals.scripts import opinion, panel
from tests.proposals.teams import refused
from unswayed.client import Client
from unswayed.errors import NotFound


@pytest.fixture
def hiring(team):
    members = [voter.name for voter in team.voters[:2]]
    made = team.author.ok("POST", "/api/projects", name="Hiring", private=True, members=members)
    return f"/api/projects/{made['id']}"


def propose(team, path, **fields):
    voters = [voter.id for voter in team.voters[:2]]
    return team.author.post(
        f"{path}/proposals", json={"title": "Hire", "required": voters} | fields
    )


def test_an_admin_outside_changes_nothing_and_joins_only_in_sight_of_its_members(team, hiring):
    id = propose(team, hiring).json()["id"]
    seen = team.admin.ok("GET", hiring)
    assert (seen["is_open_to_me"], seen["cost"]) == (False, 0)
    hook = {"notify": [{"kind": "webhook", "url": "http://127.0.0.1:9/"}]}
    for change in ({"private": False}, {"members": ["PM C"]}, hook):
        refused(team.admin.patch(hiring, json=change), 403, "Join it first")
    refused(team.voters[2].post(f"{hiring}/join"), 404)

    team.admin.ok("POST", f"{hiring}/join")
    assert team.admin.ok("GET", f"/api/proposals/{id}")["title"] == "Hire"
    team.admin.ok("PATCH", hiring, members=seen["members"])
    assert (
        "Admin, an admin, joined this private project" in team.author.get(f"/proposals/{id}").text
    )

    team.admin.ok("DELETE", hiring)
    refused(team.author.get(f"/api/proposals/{id}"), 404)
    refused(team.admin.patch("/api/projects/default", json={"private": True}), 409, "everyone's")


def test_voters_must_be_members_and_one_who_leaves_loses_its_open_stream(server, team, hiring):
    refused(propose(team, hiring, required=["PM A", "PM C"]), 422, "not among its members: PM C")
    id, (leaver, stayer, _) = propose(team, hiring).json()["id"], team.voters
    with Client(server.url, leaver.key) as client:
        last, stream = client.get_run(id).last_event, client.events(id)
        assert any(event.id == last for event in stream)
        team.author.ok("PATCH", hiring, members=["Author", stayer.name])
        stayer.ok("POST", f"/api/proposals/{id}/opinions", **opinion())
        with pytest.raises(NotFound):
            next(stream)
    assert leaver.ok("GET", "/api/inbox") == []
    [stuck] = team.author.ok("GET", "/api/inbox")
    assert "PM A is no longer in this private project" in stuck["obstacles"][0]


def test_its_decisions_reach_no_other_project(team, model):
    model.script = panel("reject")
    path = f"/api/projects/{team.author.ok('POST', '/api/projects', name='Legal')['id']}"
    old = team.author.ok("POST", f"{path}/proposals", title="Settle", seats=True)["id"]
    team.author.settled(old)
    assert team.propose(cites=[old])["related"] == [old]

    team.admin.ok("PATCH", path, private=True, members=["Author"])
    assert team.read(team.voters[0])["precedents"] == []
    refused(propose(team, "/api/projects/default", cites=[old]), 422, "in a private project")
