"""Released MCP tools keep their names and arguments. Of the results, only `wait` is fixed."""

import pytest

from tests.compatibility.sample import everyone
from tests.mcp.agents import over_http

pytestmark = pytest.mark.anyio

# The arguments that each tool needs, and those that it may be given.
TOOLS = {
    "inbox": ("", "limit offset seconds"),
    "get_proposal": ("proposal_id", ""),
    "read": ("id", "part page"),
    "wait": ("id", "seconds"),
    "search": ("words", ""),
    "propose": ("title description voters", "options supersedes cites pack project ref deadline"),
    "submit_opinion": (
        "proposal_id round reasoning concerns vote",
        "choice conditions changed_because",
    ),
    "answer_finding": ("id state note", ""),
    "start_round": ("proposal_id", "description note"),
    "escalate": ("proposal_id", "note"),
    "review": (
        "text",
        "title options supersedes cites context pack personas models project ref crux max_cost",
    ),
    "debate": (
        "topic",
        "context cast pack personas models max_messages max_rooms project max_cost",
    ),
    "council": ("question", "context pack personas models chair strategy follows project max_cost"),
    "retry": ("id", "replace max_cost"),
    "challenge": ("card_id text", ""),
    "move": ("id", "project"),
    "delete": ("id", ""),
}


async def test_each_tool_takes_what_it_took_and_needs_no_more(org):
    async with over_http(org.server.url, org.admin.key) as agent:
        schemas = {tool.name: tool.input_schema for tool in (await agent.client.list_tools()).tools}

    for name, (needed, optional) in TOOLS.items():
        assert set(f"{needed} {optional}".split()) <= schemas[name]["properties"].keys(), name
        assert set(schemas[name].get("required", ())) <= set(needed.split()), name


async def test_wait_says_whether_it_is_done(org, model):
    model.script = everyone
    async with over_http(org.server.url, org.admin.key) as agent:
        context = [{"name": "notes", "text": "It peaks at 300 jobs a second."}]
        await agent.ok("council", question="Which queue should we use?", context=context)
        [council] = org.admin.ok("GET", "/api/councils")
        waited = await agent.ok("wait", id=council["id"])

    assert (waited["done"], waited["status"]) == (True, "finished")
    assert waited["summary"]
    assert "300 jobs a second" in model.requests[0].text
