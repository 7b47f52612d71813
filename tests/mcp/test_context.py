"""What an agent's context gets. `Agent` checks the size of every result."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.councils import scripts as councils
from tests.mcp.agents import over_http
from tests.proposals.scripts import ballot, opinion, panel, seat_of
from tests.proposals.teams import NO_FLAGS
from unswayed.mcp.server import Server
from unswayed.mcp.sizes import pages

pytestmark = pytest.mark.anyio

LINES = [f'+    price_{n} = lookup("sku\\{n}", region)  # zqx' for n in range(1200)]
DIFF = "--- a/p.py\n+++ b/p.py\n@@ -0,0 +1,1200 @@\n" + "\n".join(LINES) + "\n"
# Each of these takes more room in JSON than on a page.
COSTLY = '"\\🙂界'


@pytest.fixture
async def agent(org):
    async with over_http(org.server.url, org.add("Coder", "external").key) as agent:
        yield agent


async def test_an_outside_voter_reads_every_word_of_a_long_proposal_through_three_rounds(team):
    def long_opinion(number, round, vote):
        words = " ".join(f"v{number}r{round}w{n}" for n in range(900))
        concerns = [f"{one} {words[:1500]}" for one in opinion(number)["concerns"]]
        return {"vote": vote, "reasoning": words, "concerns": concerns, "round": round}

    team.configure(policy={"flags": NO_FLAGS})
    texts = [f"{DIFF}Draft {round}." for round in (1, 2, 3)]
    notes = "\n".join(f"Load on day {day}: 界 {day * 7} jobs." for day in range(700))
    file = team.author.post("/api/files", files={"file": ("load.txt", notes.encode())}).json()
    id = team.propose(description=texts[0], files=[file["id"]])["id"]
    assert len(texts[0]) > 55_000

    async with over_http(team.org.server.url, team.voters[0].key) as voter:
        for round, text in enumerate(texts, 1):
            other = long_opinion(1, round, "reject" if round < 3 else "approve")
            team.voters[1].ok("POST", f"{team.path}/opinions", **other, changed_because="Draft 3.")
            [due] = (await voter.ok("inbox"))["proposals"]
            assert due["round"] == round and f"with round {round}" in due["summary"]
            assert (await voter.ok("get_proposal", proposal_id=id))["round"] == round
            assert await voter.read(id, "text") == text
            assert await voter.read(id, "file_1") == notes
            if round > 1:
                assert await voter.read(id, "briefing") == team.read(team.voters[0])["briefing"]
                assert await voter.read(id, f"text_{round - 1}") == texts[round - 2]
            assert f"v1r{round}w" not in await voter.read_all(id)

            cast = await voter.ok(
                "submit_opinion", proposal_id=id, **long_opinion(0, round, "approve")
            )
            assert "v0r" not in json.dumps(cast)
            revealed = await voter.read(id, f"round_{round}")
            assert all(said in revealed for said in [other["reasoning"], *other["concerns"]])
            if round < 3:
                assert "start_round" in (await voter.ok("wait", id=id))["summary"]
                started = await voter.ok("start_round", proposal_id=id, description=texts[round])
                assert "Draft" not in json.dumps(started)

        result = await voter.ok("wait", id=id)
        assert long_opinion(1, 1, "reject")["reasoning"] in await voter.read(id, "round_1")
    assert (result["done"], result["resolution"], result["round"]) == (True, "approved", 3)
    assert "v1r2w0" in result["report"] and "[`read` dissent]" in result["report"]


async def test_a_review_gives_its_concerns_and_never_the_diff(agent, model):
    model.script = panel("reject")

    started = await agent.ok("review", text=DIFF, context=[{"name": "notes", "text": "zqx notes"}])
    waited = await agent.ok("wait", id=started["id"], seconds=50)

    assert "3 reject" in waited["summary"] and "zqx" not in json.dumps([started, waited])
    assert all(one in waited["report"] for n in range(3) for one in opinion(n)["concerns"])


NITS = [
    "Variable names are cryptic.",
    "Nothing is logged on a timeout.",
    "The README misspells Kafka.",
    "Imports come in no order.",
    "A stale comment mentions Redis.",
    "Unit tests skip leap years.",
    "Button colours lack contrast.",
    "One dependency is under the GPL.",
]


async def test_the_majoritys_concerns_do_not_push_out_the_dissenters(agent, model):
    def split(request):
        if "vote" not in request.fields:
            return {"verdict": "unsure", "reason": "It cannot be told from the diff."}
        if seat_of(request) == "Safety reviewer":
            return ballot(request, "reject")
        return ballot(request, concerns=[f"{nit} " * 12 for nit in NITS])

    model.script = split
    waited = await agent.ok("wait", id=(await agent.ok("review", text=DIFF))["id"], seconds=50)

    assert "no consensus" in waited["summary"] and "more minor findings" in waited["report"]
    dissent = opinion(2)
    assert all(said in waited["report"] for said in [dissent["reasoning"], *dissent["concerns"]])


async def test_a_long_synthesis_does_not_push_out_the_minority_report(agent, model):
    synthesis = " ".join(f"word{n}" for n in range(1500))
    model.script = councils.playing(
        ranking=councils.pointed_ranking, synthesis=lambda request: synthesis
    )

    id = (await agent.ok("council", question="Which zqx queue?"))["id"]
    waited = await agent.ok("wait", id=id, seconds=50)

    assert councils.DISSENT in waited["report"] and "[`read` synthesis]" in waited["report"]
    assert "zqx" not in json.dumps(waited)
    assert synthesis in await agent.read(id, "synthesis")
    assert "My view is number" in await agent.read(id, "answers")


async def test_fifty_voters_with_long_names_and_a_long_inbox_fit_and_are_all_in_reach(org, agent):
    names = [org.add(f"{n:04}{COSTLY * 24}", "external").name for n in range(49)]
    path = "/api/projects/default/proposals"
    ids = [
        org.admin.ok("POST", path, title=COSTLY * 75, required=["Coder", *names[:count]])["id"]
        for count in (49, *[1] * 11)
    ]

    listed = []
    while True:
        page = await agent.ok("inbox", limit=200, offset=len(listed))
        listed += [due["id"] for due in page["proposals"]]
        if f"offset {len(listed)}" not in page["summary"]:
            break

    assert listed == ids
    assert "offset 1" in (await agent.ok("inbox", limit=1))["summary"]
    assert "with round 1" in (await agent.ok("get_proposal", proposal_id=ids[0]))["summary"]
    assert names[-1] in await agent.read(ids[0], "contents")


async def test_a_refusal_is_short_whatever_was_sent(agent):
    long = "\x01" * 20_000
    id = (await agent.ok("propose", title="T", description="", voters=["Coder", "Admin"]))["id"]

    assert "There are: inbox" in await agent.refused(long)
    assert "It takes: limit" in await agent.refused("inbox", **{long: 1})
    assert "There is no" in await agent.refused("wait", id="x" * 20_000)
    assert "It has: contents, text" in await agent.refused("read", id=id, part=long)
    assert "last page of text is 1" in await agent.refused("read", id=id, part="text", page=2)


async def test_the_list_of_tools_is_short_and_written_out(agent):
    listed, on_disk = await agent.client.list_tools(), Server(reads_disk=True).list_tools()
    sent = json.dumps(listed.model_dump(mode="json", by_alias=True, exclude_none=True))
    takes = {tool.name: tool.input_schema["properties"] for tool in listed.tools}

    local = [tool.model_dump(by_alias=True, exclude_none=True) for tool in await on_disk]
    assert len(sent) < len(json.dumps(local)) < 15_000
    assert not any(word in sent for word in ("$ref", "$defs", "oneOf"))
    assert takes["review"]["context"]["items"]["required"] == ["name", "text"]
    assert takes["review"]["title"] == {"type": "string"}


async def test_an_empty_optional_argument_is_left_out(agent, model):
    model.script = panel()
    personas = [{"name": name, "brief": "Judge.", "model": ""} for name in ("Ada", "Bo")]
    needed = {
        "inbox": {},
        "review": {"text": "Cache prices.", "personas": personas},
        "debate": {"topic": "Cache prices?"},
        "council": {"question": "Which queue?"},
        "propose": {"title": "T", "description": "", "voters": ["Coder", "Admin"]},
    }
    tools = {tool.name: tool.input_schema for tool in (await agent.client.list_tools()).tools}

    async def call(tool, **given):
        return await agent.ok(tool, **dict.fromkeys(tools[tool]["properties"], "") | given)

    *_, made = [await call(tool, **given) for tool, given in needed.items()]

    assert (await call("wait", id=made["id"]))["done"]
    assert "text: " in (await call("read", id=made["id"]))[1]
    await call("submit_opinion", proposal_id=made["id"], round=1, **opinion())
    assert (await call("escalate", proposal_id=made["id"]))["status"] == "escalated"
    assert "Give a text" in await agent.refused("review", text="")


@given(st.lists(st.tuples(st.text(f"a \n\x01{COSTLY}", max_size=5), st.integers(0, 4000))))
def test_pages_join_to_the_text_and_each_fits(runs):
    text = "".join(piece * times for piece, times in runs[:4])
    found = pages(text)

    assert "".join(found) == text
    assert all(len(json.dumps(page, ensure_ascii=False)) < 7500 for page in found)
