"""Walks the app's own route table, so a new page is covered with no new test."""

import itertools
import re
from types import SimpleNamespace

import pytest
from fastapi.routing import iter_route_contexts

from tests.api.test_seal import MARKER, sealed
from tests.pages.readers import SCRIPTED, stranger
from tests.proposals.scripts import opinion
from unswayed import pages
from unswayed.api.app import create_app

FORM = opinion(1, round=1, note="n", resolution="approved")
QUERIES = [{}, {"q": MARKER[:6], "format": "html", "status": "open"}]


def page_routes():
    app = create_app(SimpleNamespace(settings=SimpleNamespace(public_url=None), is_command=False))
    api = {route.path for route in iter_route_contexts(app.routes)}
    pages.install(app)
    found = [route for route in iter_route_contexts(app.routes) if route.path not in api]
    assert len(found) > 50
    return [(method, route.path) for route in found for method in route.methods]


@pytest.mark.parametrize("role", ["voter", "author", "admin", "viewer", "stranger"])
def test_no_page_lets_a_sealed_opinion_out(server, team, model, role):
    voter = team.org.add("Voter")
    reader = {
        "voter": lambda: voter,
        "author": lambda: team.author,
        "admin": lambda: team.admin,
        "viewer": lambda: team.org.add("Reader", role="viewer"),
        "stranger": lambda: server.org().admin,
    }[role]()
    sealed(team, model, voter)
    assert MARKER in team.voters[0].get(f"/proposals/{team.id}").text

    for method, path in page_routes():
        # These end the round, after which the rules let some people read it.
        if path == "/live" or path.endswith(("/escalate", "/withdraw", "/delete")):
            continue
        ids = [team.id, "default"] if "{" in path else [""]
        for id, query in itertools.product(ids, QUERIES if method == "GET" else [{}]):
            url = re.sub(r"\{\w+\}", id, path)
            response = reader.request(
                method, url, params=query, data=FORM if method == "POST" else None
            )
            assert response.status_code < 500, (method, url)
            assert MARKER not in response.text, (method, url)
            if role == "stranger" and id == team.id:
                assert response.status_code in (403, 404, 422), (method, url)
    assert not team.read()["rounds"][0]["revealed"]


def test_a_pages_stream_carries_only_the_names_of_events(team, model):
    sealed(team, model, team.author)
    with team.admin.sse("/live", params={"subject": team.id}) as stream:
        heard = [event.data for event in itertools.islice(stream, 4)]
    assert sorted(heard) == [*["opinion.submitted"] * 2, "proposal.opened", "round.started"]


def test_every_page_needs_a_sign_in_and_every_change_a_genuine_form(org):
    nobody = stranger(org.server.url, headers=SCRIPTED)
    misled = stranger(org.server.url, headers=SCRIPTED)
    misled.post("/login", data={"key": org.admin.key})
    for method, path in page_routes():
        if not path.startswith(("/login", "/assets/")):
            assert nobody.request(method, path).status_code == 401, (method, path)
            if method != "GET":
                assert "own page" in misled.request(method, path).json()["detail"], path
