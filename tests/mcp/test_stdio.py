import os

import pytest

from tests.mcp.agents import over_stdio
from tests.proposals.scripts import opinion, panel

pytestmark = pytest.mark.anyio


async def test_review_runs_with_no_server_but_voting_needs_a_key(model):
    model.script = panel()
    async with over_stdio(dict(os.environ)) as agent:
        id = (await agent.ok("review", text="# Cache prices\n\nFor an hour."))["id"]
        waited = await agent.ok("wait", id=id, seconds=50)

        voting = await agent.refused("submit_opinion", proposal_id=id, round=1, **opinion())
        granting = await agent.refused("start_round", proposal_id=id, note="Once more.")

    proposal = waited["proposal"]
    assert (proposal["title"], proposal["rounds"][0]["consensus"]) == ("Cache prices", "approved")
    assert proposal["status"] == "escalated" and proposal["opposing_case"]
    assert "UNSWAYED_KEY" in voting and "only a person" in granting


async def test_stdio_votes_on_a_server_as_its_key(org):
    coder = org.add("Coder", "external")
    body = {"title": "Cache prices", "required": [coder.id, org.admin.id]}
    id = org.admin.ok("POST", "/api/projects/default/proposals", **body)["id"]

    env = os.environ | {"UNSWAYED_URL": org.server.url, "UNSWAYED_KEY": coder.key}
    async with over_stdio(env) as agent:
        await agent.ok("submit_opinion", proposal_id=id, round=1, **opinion())

    assert org.admin.ok("GET", f"/api/proposals/{id}")["rounds"][0]["submitted"] == [coder.id]
