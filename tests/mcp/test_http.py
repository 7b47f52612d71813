import asyncio
import json

import httpx2
import pytest

from tests.councils import scripts as councils
from tests.debates import scripts as debates
from tests.mcp.agents import over_http
from tests.proposals.scripts import opinion
from tests.standins.openai import Refusal

pytestmark = pytest.mark.anyio

PING = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@pytest.fixture
async def agent(org):
    async with over_http(org.server.url, org.add("Coder", "external").key) as agent:
        yield agent


async def test_two_agents_go_through_a_split_and_neither_reads_the_other_early(org):
    policy = {"flags": {"instant_consensus": "show"}}
    org.admin.ok("POST", "/api/projects", name="billing", policy=policy)
    keys = [org.add(name, "external").key for name in ("Backend", "Security")]
    async with (
        over_http(org.server.url, keys[0]) as backend,
        over_http(org.server.url, keys[1], mode="legacy") as security,
    ):
        text = {"title": "Cache prices", "description": "Cache them for an hour."}
        opened = await backend.ok(
            "propose", **text, voters=["Backend", "Security"], project="billing"
        )
        id = opened["id"]

        await backend.ok("submit_opinion", proposal_id=id, round=1, **opinion(0))
        seen = [
            await security.ok("inbox"),
            await security.ok("get_proposal", proposal_id=id),
            await security.ok("wait", id=id),
            await security.read_all(id),
        ]
        assert seen[0]["proposals"][0]["id"] == id and "round 1" in seen[2]["summary"]
        assert opinion(0)["reasoning"] not in json.dumps(seen)
        assert opinion(0)["reasoning"] in await backend.read(id, "round_1")
        assert not (await backend.ok("wait", id=id, seconds=0.1))["done"]

        waiting = asyncio.create_task(backend.ok("wait", id=id))
        await security.ok("submit_opinion", proposal_id=id, round=1, **opinion(1, "reject"))
        split = await waiting
        assert split["status"] == "debating" and "start_round" in split["summary"]

        await backend.ok("start_round", proposal_id=id, description="Cache them for a minute.")
        late = await backend.refused("submit_opinion", proposal_id=id, round=1, **opinion(2))
        assert "round" in late.lower()
        assert opinion(0)["concerns"][0] in await security.read(id, "briefing")
        changed = opinion(2, changed_because="A minute bounds how stale a price can get.")
        await security.ok("submit_opinion", proposal_id=id, round=2, **changed)
        assert changed["reasoning"] not in await backend.read_all(id)
        await backend.ok("submit_opinion", proposal_id=id, round=2, **opinion(0))

        result = await security.ok("wait", id=id)
    assert result["done"] and result["resolution"] == "approved"
    assert "Round 1:" in result["summary"]


async def test_every_tool_is_described_and_typed(agent):
    tools = (await agent.client.list_tools()).tools

    assert {tool.name for tool in tools} == {
        *("inbox", "get_proposal", "propose", "submit_opinion", "start_round", "escalate"),
        *("review", "debate", "council", "wait", "read", "move", "delete"),
        *("answer_finding", "retry", "search", "challenge"),
    }
    assert all(tool.description for tool in tools)
    text_only = {"read", "search", "answer_finding", "retry", "move", "delete"}
    assert {tool.name for tool in tools if not tool.output_schema} == text_only


async def test_error_says_what_to_change(org, agent):
    text = {"title": "Cache", "description": "For an hour."}
    id = (await agent.ok("propose", **text, voters=["Coder", "Admin"]))["id"]

    async def refused(**change):
        return await agent.refused("submit_opinion", proposal_id=id, round=1, **opinion() | change)

    assert "got 1" in await refused(concerns=["Only one."])
    assert "vote: Input should be 'approve', 'reject' or 'abstain'." in await refused(vote="yes")
    assert "no argument 'because'" in await refused(because="x")
    assert "There are: " in await agent.refused("propose", **text, voters=["Nobody", "Admin"])
    assert "no proposal, debate or council" in await agent.refused("wait", id="absent")
    assert "empty" in await agent.refused("review", text=" ")
    assert (await agent.ok("escalate", proposal_id=id))["status"] == "escalated"
    assert "Only a person" in await agent.refused("start_round", proposal_id=id, note="Again.")


async def test_long_work_returns_at_once_and_wait_is_bounded(agent, model):
    held = True

    async def slow(request):
        while held:
            await asyncio.sleep(0.02)
        return councils.council(request)

    model.script = slow
    context = [{"name": "queues.pdf", "text": "We run 40 jobs a second."}]
    id = (await agent.ok("council", question="Which queue?", context=context))["id"]

    assert not (await agent.ok("wait", id=id, seconds=0.2))["done"]
    held = False
    waited = await agent.ok("wait", id=id, seconds=3600)

    assert waited["done"] and councils.SYNTHESIS in waited["report"]
    assert "40 jobs a second" in model.requests[0].text


async def test_path_is_only_text(agent, model, tmp_path):
    (file := tmp_path / "notes.md").write_text("Only on the disk.")
    model.script = lambda request: Refusal(401)

    started = await agent.ok("review", text=str(file), context=[{"name": file.name, "text": "A"}])
    waited = await agent.ok("wait", id=started["id"])

    assert model.requests and not any("on the disk" in sent.text for sent in model.requests)
    assert waited["done"] and "`retry`" in waited["summary"]


async def test_debate_gives_its_cards_and_then_its_messages(agent, model):
    model.script = debates.lively
    terms = {"personas": debates.PERSONAS, "max_messages": 6, "max_rooms": 1}
    id = (await agent.ok("debate", topic=debates.TOPIC, **terms))["id"]

    waited = await agent.ok("wait", id=id, seconds=50)

    assert "Root cause" in waited["report"] and "room_1" in waited["parts"]
    assert (await agent.read(id, "channel")).count("\n- ") >= 6
    assert await agent.read(id, "text") == debates.TOPIC


def test_request_needs_a_key_that_still_holds(org):
    coder = org.add("Coder", "external")
    org.admin.ok("POST", f"/api/agents/{coder.id}/key")

    keyless = httpx2.post(f"{org.server.url}/mcp", json=PING, verify=False)

    assert keyless.status_code == coder.post("/mcp", json=PING).status_code == 401
    assert "Bearer" in keyless.json()["detail"]


def test_unknown_host_is_told_the_remedy(org):
    refused = org.admin.post("/mcp", json=PING, headers={"Host": "unswayed.test"})

    assert refused.status_code == 421 and "UNSWAYED_PUBLIC_URL" in refused.text
