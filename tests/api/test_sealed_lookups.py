"""What a seat asked its tools, and what they returned, is as sealed as its opinion."""

import asyncio
from types import SimpleNamespace

from tests.api.test_private import walk
from tests.mcp.agents import over_http
from tests.proposals.scripts import ballot, seat_of
from tests.proposals.teams import events
from tests.servers import eventually
from tests.standins.loopback import Call, Refusal
from unswayed.snapshots import archive

ASKED, FOUND = "qzvasked", "qzvfound"
SEATS = [{"name": name, "brief": "Judge."} for name in ("Done", "Failing", "Slow")]


def test_no_door_shows_what_a_seat_looked_up_before_the_reveal(
    server, team, model, hook, cli, monkeypatch
):
    is_held = True

    async def script(request):
        seat = seat_of(request)
        if not request.calls and request.tools:
            return Call("search", {"text": f"{ASKED}_{seat}"})
        line = f"{ASKED}_{seat} = {FOUND}_{seat}"
        if seat == "Failing" and is_held:
            return Refusal(401, f"Not for {line}")
        while seat == "Slow" and is_held:
            await asyncio.sleep(0.02)
        concern = {"severity": "minor", "quote": line, "risk": "It is fixed.", "fix": "Vary it."}
        return ballot(request, concerns=[concern, "Nobody owns it."])

    async def over_mcp(reader):
        async with over_http(server.url, reader.key) as agent:
            return await agent.read_all(team.id)

    def shown(reader):
        """The answer of each route, page, stream, MCP tool and command that reads."""
        reads = SimpleNamespace(
            request=lambda method, url, **rest: method == "GET" and reader.get(url, **rest)
        )
        walked = walk(reads, server, [team.id, snapshot, "default"])
        monkeypatch.setenv("UNSWAYED_URL", server.url)
        monkeypatch.setenv("UNSWAYED_KEY", reader.key)
        last = team.org.add(f"After {len(team.admin.ok('GET', '/api/agents'))}").id
        return {
            "http": " ".join(one.text for *_, responses in walked for one in responses if one),
            "command": cli("show", team.id, "--json").output + cli("show", team.id).output,
            "mcp": asyncio.run(over_mcp(reader)),
            "events": str(events(reader, lambda event: event["subject"] == last)),
        }

    model.script = script
    team.configure(notify=[{"kind": "webhook", "url": hook.url, "on": ["vote_needed"]}])
    lines = "".join(f"{ASKED}_{seat['name']} = {FOUND}_{seat['name']}\n" for seat in SEATS)
    files = archive.pack([("settings.py", lines.encode())]).data
    snapshot = team.author.post("/api/snapshots", content=files).json()["id"]
    team.propose(voters=1, personas=SEATS, snapshot=snapshot)
    eventually(lambda: len(model.requests) == 6 and model.in_flight == 1)
    events(team.admin, lambda event: event["name"] == "opinion.submitted", team.id)

    for reader in (team.admin, team.author, team.voters[0]):
        for door, text in shown(reader).items():
            assert text and "qzv" not in text, door
    assert "qzv" not in f"{server.log} {hook.requests}"
    for request in model.requests:
        own = f"{FOUND}_{seat_of(request)}"
        assert str(request.body).count(FOUND) == str(request.body).count(own) == len(request.calls)

    is_held = False
    team.author.settled(team.id)
    team.author.ok("POST", f"/api/runs/{team.id}/retry")
    team.author.settled(team.id)
    assert team.vote("approve")["rounds"][0]["revealed"]
    after = shown(team.author)
    assert all(f"{FOUND}_Done" in after[door] for door in ("http", "command"))
