import pytest

from tests.mcp.agents import over_http
from tests.proposals.scripts import opinion, panel
from tests.proposals.teams import NO_FLAGS
from tests.standins.openai import Refusal

pytestmark = pytest.mark.anyio


async def test_an_agent_raises_a_blocker_reads_it_and_answers_it(team):
    team.configure(policy={"flags": NO_FLAGS | {"open_blocker": "hold"}})
    id = team.propose()["id"]
    blocker = {"text": "Refunds pass twice.", "severity": "blocker", "path": "pay.py", "line": 9}
    concerns = [blocker, {"text": "Nobody owns it.", "severity": "", "path": ""}, "It is slow."]
    team.voters[1].ok("POST", f"{team.path}/opinions", **opinion(1))

    async with over_http(team.org.server.url, team.voters[0].key) as voter:
        await voter.ok("submit_opinion", proposal_id=id, round=1, **opinion(concerns=concerns))
        held = await voter.ok("wait", id=id)
        [mine, *_], other = team.read()["findings"], team.read()["findings"][-1]
        assert "Findings: 1 blocker" in held["summary"] and "answer_finding" in held["summary"]
        assert f"Blocker at pay.py:9 (raised by 1, unexamined, new, {mine['id']})" in held["report"]
        assert "PM A: Nobody owns it." in await voter.read(id, "findings")

        answer = {"state": "fixed", "note": "It is mended."}
        assert "who raised" in await voter.refused("answer_finding", id=other["id"], **answer)
        [told] = await voter.ok("answer_finding", id=mine["id"], **answer)

    assert "is fixed" in told and "Approved by consensus" in told


async def test_an_agent_retries_a_review_that_failed(org, model):
    model.script = lambda request: Refusal(401)
    async with over_http(org.server.url, org.add("Coder", "external").key) as agent:
        id = (await agent.ok("review", text="Cache prices."))["id"]
        assert "`retry`" in (await agent.ok("wait", id=id, seconds=50))["summary"]
        model.script = panel()
        await agent.ok("retry", id=id)

        assert "3 approve" in (await agent.ok("wait", id=id, seconds=50))["summary"]
        assert "no model work left" in await agent.refused("retry", id=id)
