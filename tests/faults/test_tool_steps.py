"""A real server is killed while its seats look things up."""

import asyncio
import json
from collections import Counter

from tests.faults import forks
from tests.proposals.scripts import ballot, seat_of
from tests.runs.test_tool_servers import COMMAND
from tests.servers import environment, eventually
from tests.standins.loopback import Call

SEATS = [{"name": name, "brief": "Judge."} for name in ("A", "B")]


def test_a_kill_between_two_steps_repeats_no_saved_step_and_no_lookup(
    home, model, config, tmp_path
):
    searches = tmp_path / "searches"
    config.write_text(
        f'[tools.wiki]\ncommand = {json.dumps(COMMAND)}\noffer = ["search"]\nenv = ["WIKI_LOG"]'
    )
    is_killed = False

    async def script(request):
        step = len(request.calls) + 1
        while step == 3 and not is_killed:
            await asyncio.sleep(0.02)
        if step <= 3:
            return Call("wiki_search", {"text": f"{seat_of(request)}{step}"})
        read = " ".join(result.split()[4] for result in request.results)
        return ballot(request, "reject", rationale=read)

    def steps():
        return Counter((seat_of(request), len(request.calls) + 1) for request in model.requests)

    model.script = script
    with forks.Server(environment(home, model, WIKI_LOG=str(searches))) as server:
        proposal = {"title": "Refunds", "description": "Lift the cap.", "personas": SEATS}
        id = server.root.ok("POST", "/api/projects/default/proposals", **proposal)["id"]
        eventually(lambda: steps()["A", 3] and steps()["B", 3])
        server.kill()
        is_killed = True
        server.start()
        assert server.root.settled(id)["status"] == "finished"
        [round] = server.root.ok("GET", f"/api/proposals/{id}")["rounds"]

    # Only the step that was in flight is sent again.
    assert steps() == {(seat, step): 1 + (step == 3) for seat in "AB" for step in (1, 2, 3, 4)}
    assert sorted(searches.read_text().split()) == ["A1", "A2", "A3", "B1", "B2", "B3"]
    assert sorted(one["reasoning"] for one in round["opinions"]) == ["A1: A2: A3:", "B1: B2: B3:"]
