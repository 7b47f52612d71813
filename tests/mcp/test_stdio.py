import asyncio
import json
import os
import subprocess
import sys

import pytest

from tests.mcp.agents import over_stdio
from tests.proposals.scripts import opinion, panel
from tests.servers import eventually

pytestmark = pytest.mark.anyio


async def test_review_runs_with_no_server_but_voting_needs_a_key(model):
    model.script = panel()
    async with over_stdio(dict(os.environ)) as agent:
        id = (await agent.ok("review", text="# Cache prices\n\nFor an hour."))["id"]
        waited = await agent.ok("wait", id=id, seconds=50)
        looked = await agent.ok("get_proposal", proposal_id=id)

        voting = await agent.refused("submit_opinion", proposal_id=id, round=1, **opinion())
        granting = await agent.refused("start_round", proposal_id=id, note="Once more.")

    assert waited["status"] == "escalated" and "3 approve" in waited["summary"]
    assert "opposing_case" in waited["parts"] and looked["report"].startswith("Cache prices")
    assert "UNSWAYED_KEY" in voting and "only a person" in granting


def test_sigterm_ends_it_with_stdin_open_and_leaves_no_run_running(client, model):
    async def never(request):
        await asyncio.Future()

    model.script = never
    me = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": me}
    call = {"name": "council", "arguments": {"question": "Which queue?"}}
    command = [sys.executable, "-m", "unswayed", "mcp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as mcp:
        for id, (method, params) in enumerate([("initialize", hello), ("tools/call", call)]):
            message = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
            print(json.dumps(message), file=mcp.stdin, flush=True)
            assert "result" in json.loads(mcp.stdout.readline())
        eventually(lambda: model.requests)
        mcp.terminate()
        assert mcp.wait(60) == 143
    assert client.list_councils()[0].status != "running"


async def test_stdio_votes_on_a_server_as_its_key(org):
    coder = org.add("Coder", "external")
    body = {"title": "Cache prices", "required": [coder.id, org.admin.id]}
    id = org.admin.ok("POST", "/api/projects/default/proposals", **body)["id"]

    env = os.environ | {"UNSWAYED_URL": org.server.url, "UNSWAYED_KEY": coder.key}
    async with over_stdio(env) as agent:
        await agent.ok("submit_opinion", proposal_id=id, round=1, **opinion())

    assert org.admin.ok("GET", f"/api/proposals/{id}")["rounds"][0]["submitted"] == [coder.id]
