import asyncio
import json

import pytest

from tests.mcp.agents import over_http
from tests.proposals.scripts import opinion
from tests.proposals.teams import NO_FLAGS
from tests.proposals.test_options import KAFKA, QUEUES, RABBIT, WHY
from tests.servers import eventually

pytestmark = pytest.mark.anyio


async def test_a_woken_agent_chooses_through_a_split_and_a_second_round(team, hook):
    team.configure(policy={"flags": NO_FLAGS}, notify=[{"kind": "webhook", "url": hook.url}])
    url, (first, second, _) = team.org.server.url, team.voters
    async with over_http(url, first.key) as one, over_http(url, second.key) as other:
        assert (await other.ok("inbox", seconds=0.1))["proposals"] == []
        woken = asyncio.create_task(other.ok("inbox", seconds=50))
        await asyncio.sleep(0.2)
        asked = {"title": "Which queue?", "description": "For invoices.", "options": QUEUES}
        id = (await one.ok("propose", voters=["PM A", "PM B"], **asked))["id"]
        [due] = (await woken)["proposals"]
        assert "`read` text, options" in due["summary"]
        assert sorted((await other.read(id, "options")).split("\n")) == sorted(
            f"- {option}" for option in QUEUES
        )
        sent = json.loads(eventually(lambda: hook.requests)[0].body)["data"]
        assert (sent["round"], sent["waiting_for"]) == (1, [first.id, second.id])

        async def choose(agent, number, choice, round, **more):
            said = opinion(number, choice=choice, round=round, **more)
            return await agent.ok("submit_opinion", proposal_id=id, **said)

        before = await other.read_all(id)
        await choose(one, 0, KAFKA, 1, conditions=["A zebra runs it."])
        after = await other.read_all(id)
        assert "zebra" not in after and after.count(KAFKA) == before.count(KAFKA)
        assert id not in (await other.ok("search", words="zebra"))[0]

        split = await choose(other, 1, RABBIT, 1)
        assert "1 for “Kafka”, 1 for “RabbitMQ”: no consensus." in split["summary"]
        assert id in (await other.ok("search", words="zebra"))[0]
        await one.ok("start_round", proposal_id=id)
        await choose(one, 0, KAFKA, 2)
        held = await choose(other, 1, KAFKA, 2, changed_because=WHY)
        assert held["summary"].startswith("Held: the voters approve only if “A zebra runs it.”")

        met = {"id": team.admin.ok("GET", f"/api/proposals/{id}")["findings"][0]["id"]}
        [told] = await one.ok("answer_finding", **met, state="fixed", note="It does.")
        assert "The choice is “Kafka”." in told
