"""Walks the OpenAPI document, so a new route is covered with no new test."""

import itertools
import re

import pytest

from tests.proposals.scripts import ballot, opinion
from tests.proposals.teams import events

MARKER = "zqxsealedmarker"


def routes(server):
    paths = server.root.ok("GET", "/openapi.json")["paths"]
    found = [(method.upper(), path) for path in paths for method in paths[path]]
    assert len(found) > 40
    return [route for route in found if route != ("GET", "/api/events")]


def sealed(team, model, other):
    model.script = lambda request: ballot(request, rationale=MARKER, concerns=[MARKER, "b"])
    personas = [{"name": "Seat", "brief": "Judge."}]
    team.propose(required=[team.voters[0].id, other.id, team.voters[1].id], personas=personas)
    team.vote("reject", reasoning=MARKER, concerns=[f"{MARKER} a", f"{MARKER} b"])
    team.author.settled(team.id)
    assert MARKER in str(team.read(team.voters[0]))


@pytest.mark.parametrize("role", ["voter", "author", "admin", "member", "viewer", "stranger"])
def test_no_route_event_log_or_notification_lets_a_sealed_opinion_out(
    server, team, model, hook, role
):
    occasions = ["vote_needed", "revealed", "escalated", "resolved"]
    team.configure(notify=[{"kind": "webhook", "url": hook.url, "on": occasions}])
    voter = team.org.add("Voter")
    reader = {
        "voter": lambda: voter,
        "author": lambda: team.author,
        "admin": lambda: team.admin,
        "stranger": lambda: server.org().admin,
    }.get(role, lambda: team.org.add("Reader", role=role))()
    sealed(team, model, voter)
    bodies = [None, opinion(1), {"note": "n"}, {"resolution": "approved", "note": "n"}]

    for method, path in routes(server):
        # Each of these ends the round, after which the rules let some people read it.
        if path.endswith(("/escalate", "/withdraw")) and role not in ("viewer", "stranger"):
            continue
        ids = [team.id, "default", team.voters[0].id] if "{" in path else [""]
        for id, body in itertools.product(ids, [None] if method in ("GET", "DELETE") else bodies):
            url = re.sub(r"\{\w+\}", id, path)
            response = reader.request(method, url, json=body)
            assert response.status_code < 500, (method, url)
            assert MARKER not in response.text, (method, url)
            if role == "stranger" and id == team.id and body != {"note": "n"}:
                assert response.status_code in (403, 404, 422), (method, url)
            if method == "DELETE" and id == team.id and response.is_success:
                team.voters[0] = team.org.add(f"After {id}", "external")
                sealed(team, model, voter)

    assert not team.read()["rounds"][0]["revealed"]
    last = team.org.add("Last").id
    log = events(team.admin, lambda event: event["subject"] == last)
    assert MARKER not in f"{log} {server.log} {hook.requests} {model.requests}"


def test_a_key_made_after_the_vote_does_not_open_it(team, model):
    sealed(team, model, team.author)
    key = team.admin.ok("POST", f"/api/agents/{team.voters[0].id}/key")["key"]
    response = team.admin.get(team.path, headers={"Authorization": f"Bearer {key}"})
    assert response.status_code == 200
    assert MARKER not in response.text


def test_another_organisations_id_is_404_on_every_route(server, team):
    team.propose()
    flag = team.vote("approve", "approve")["flags"][0]["id"]
    project = team.admin.ok("POST", "/api/projects", name="Theirs")["id"]
    stranger = server.org().admin
    bodies = [None, {}, opinion(), {"note": "n"}, {"resolution": "approved", "note": "n"}]
    bodies += [{"title": "T"}, {"content": "c"}, {"strategy": "balanced"}, {"project": None}]
    bodies += [{"deadline": "2120-01-01T00:00:00Z", "note": "n"}]
    bodies += [{"state": "fixed", "note": "n"}, {"prompt_content": "p"}]
    bodies += [{"case": {"text": "t", "outcome": "approved"}}]
    ids = {"flags": flag, "projects": project, "agents": team.author.id}
    for method, path in routes(server):
        if "{" in path and not path.startswith("/api/orgs"):
            url = path.replace("{version}", "1")
            url = re.sub(r"\{\w+\}", ids.get(path.split("/")[2], team.id), url)
            statuses = {stranger.request(method, url, json=body).status_code for body in bodies}
            assert statuses - {422} == {404}, (method, path)
    assert stranger.get("/api/events", params={"subject": team.id}).status_code == 404


def test_every_route_but_the_health_check_needs_a_key(server):
    for method, path in routes(server):
        response = server.root.request(method, path, headers={"Authorization": ""})
        assert response.status_code == (200 if path == "/healthz" else 401), (method, path)
