import socket

import pytest

from tests.proposals.teams import events, named, refused

PROPOSALS = "/api/projects/default/proposals"


def test_a_list_is_paged_by_its_link_header(team):
    made = [team.propose()["id"] for _ in range(5)]
    seen, url = [], f"{PROPOSALS}?limit=2"
    while url:
        response = team.admin.get(url)
        seen.append([proposal["id"] for proposal in response.json()])
        url = response.links.get("next", {}).get("url")
    assert seen == [made[:2:-1], made[2:0:-1], made[:1]]


def test_a_stream_replays_from_any_point_and_then_goes_on_live(team):
    team.propose()
    team.vote("approve")
    past = events(team.admin, named("opinion.submitted"), team.id)
    assert [event["name"] for event in past] == [
        "proposal.opened",
        "round.started",
        "opinion.submitted",
    ]

    def vote_then_await_the_reveal(event):
        if event == past[-1]:
            team.send(1, "reject")
        return event["name"] == "round.revealed"

    later = events(team.admin, vote_then_await_the_reveal, team.id, after=past[1]["id"])
    assert [event["id"] for event in later] == [past[-1]["id"] + step for step in range(3)]


def test_a_revoked_key_ends_its_stream(team):
    def revoke(event):
        if event["id"] == 1:
            team.admin.ok("DELETE", f"/api/agents/{team.author.id}/key")

    events(team.author, revoke)
    refused(team.author.get("/api/events"), 401, "revoked")


def test_a_body_past_the_limit_is_refused_before_it_is_sent(server, team):
    with socket.create_connection(("127.0.0.1", team.admin.base_url.port)) as raw:
        raw.sendall(
            f"POST {PROPOSALS} HTTP/1.1\r\nHost: x\r\nContent-Length: 3000000\r\n\r\n".encode()
        )
        assert raw.recv(100).startswith(b"HTTP/1.1 413")
    chunks = (b" " * 100_000 for _ in range(22))
    refused(team.admin.post(PROPOSALS, content=chunks), 413, "2 MB")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not JSON"),
        (b"[]", "JSON object"),
        (b"\xff\xfe\xfd", "body"),
        (b"[" * 100_000, "body"),
        (b'{"title": "\\ud800"}', "U+D800"),
        (b'{"title": "T", "\\ud800": 1}', ""),
        (b'{"title": "T", "max_cost": NaN}', "max_cost"),
        (b'{"title": "T", "personas": ' + b"[" * 800 + b"]" * 800 + b"}", "personas"),
        (b'{"title": "T", "deadline": "2031-01-01T00:00"}', "timezone"),
        (b'{"title": "T", "pack": "absent"}', "absent"),
        (b'{"title": "T", "models": ["nowhere:x", "nowhere:y"]}', "nowhere"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_is_422_with_its_cause(org, body, cause):
    headers = {"Content-Type": "application/json"}
    refused(org.admin.post(PROPOSALS, content=body, headers=headers), 422, cause)
