"""What is in no project is its author's alone, and what is in a private one its members'.

The walks read the app's own routes and tools, so a new one is covered with no new test.
"""

import json
import re
from types import SimpleNamespace

import pytest

from tests.compatibility import sample
from tests.conftest import unscripted
from tests.debates import scripts as debates
from tests.mcp.agents import over_http
from tests.pages.test_seal import page_routes
from tests.proposals.scripts import panel
from tests.proposals.teams import events, named, refused
from unswayed.client import Client
from unswayed.errors import NotFound
from unswayed.store.stamps import new_id

MARKER = "zqxprivatemarker"
# An admin knows a private project's name, and nothing that is in it.
PROJECT = "zqyprojectname"
ROLES = ["member", "viewer", "admin"]
STREAMS = {"/api/events", "/live"}
# The fields that may name something private, and enough others for a request to be taken.
NAMING = ("id", "proposal_id", "card", "follows", "reply_to", "files")
NAMING += ("project", "cites", "supersedes", "council")
FILLING = {
    **dict.fromkeys(["question", "topic", "title", "content", "note", "text"], "Go on."),
    "strategy": "balanced",
    "part": "text",
    "project": "default",
    "max_messages": 1,
    "prompt_content": "Be brief.",
    "resolution": "approved",
    "state": "fixed",
    "seats": True,
}


def upload(member, text=MARKER):
    return member.post("/api/files", files={"file": (f"{text}.txt", text.encode())}).json()["id"]


def council(member, question=f"Is {MARKER} wise?", **fields):
    id = member.ok("POST", "/api/councils", question=question, **fields)["id"]
    assert member.settled(id)["status"] == "finished"
    return id


def debate(member, topic=f"{debates.TOPIC} {MARKER}", **fields):
    terms = {"personas": debates.PERSONAS, **debates.LIVELY, **fields}
    id = member.ok("POST", "/api/debates", topic=topic, **terms)["id"]
    assert member.settled(id)["status"] == "finished"
    return id


def proposal(member, project, model, vote):
    model.script = panel(vote)
    seats = [{"name": f"{MARKER} {name}", "brief": "Judge."} for name in ("one", "three")]
    asked = {"title": MARKER, "description": f"{vote} {MARKER}", "personas": seats}
    id = member.ok("POST", f"/api/projects/{project}/proposals", **asked)["id"]
    member.settled(id)
    return member.ok("GET", f"/api/proposals/{id}")


@pytest.fixture
def ana(org, model):
    model.script = sample.everyone
    return org.add("Ana")


@pytest.fixture(scope="module")
def private(server, shared_model):
    """All that Ana can keep to herself, in an organisation that the walks share."""
    org = server.org()
    ana = org.add("Ana")
    shared_model.script = unscripted
    stopped = ana.ok("POST", "/api/councils", question=MARKER)["id"]
    assert ana.settled(stopped)["status"] == "failed"
    shared_model.script = sample.everyone
    file, talk, gone = upload(ana), debate(ana), council(ana)
    ana.ok("DELETE", f"/api/councils/{gone}")
    chat = [{"role": "user", "content": MARKER}]
    ana.ok("POST", "/v1/chat/completions", model="council", messages=chat)
    card = ana.ok("GET", f"/api/debates/{talk}")["cards"][0]["id"]
    ids = [council(ana, files=[file]), stopped, talk, card, file, upload(ana)]
    project = ana.ok("POST", "/api/projects", name=PROJECT, private=True)["id"]
    decided, held = (proposal(ana, project, shared_model, vote) for vote in ("reject", "approve"))
    shared_model.script = sample.everyone
    ids += [project, decided["id"], held["id"], held["flags"][0]["id"], held["findings"][0]["id"]]
    ids += [council(ana, project=project)]

    def reading():
        kinds = ("councils", "debates", "proposals")
        seen = [one for kind in kinds for one in ana.ok("GET", f"/api/{kind}?limit=999")]
        return [one for one in seen if one["created_by"] == ana.id]

    subjects = [gone, *(one["id"] for one in reading())]
    return SimpleNamespace(
        org=org, ana=ana, ids=ids, subjects=subjects, reading=reading, project=project
    )


@pytest.fixture(params=ROLES)
def other(request, private, model):
    """Whatever this reader does, no model hears Ana's words, and nothing of hers changes."""
    model.script = sample.everyone
    before = private.reading()
    reader = private.org.add(new_id(), role=request.param)
    reader.role = request.param
    yield reader
    for kind in ("proposals", "councils", "debates"):
        for one in reader.ok("GET", f"/api/{kind}"):
            reader.settled(one["id"])
    assert not any(MARKER in sent.text for sent in model.requests)
    assert private.reading() == before


def fields_for(names, id):
    """One set of fields for each that can name `id`, so that no refusal hides another field."""
    filled = {name: value for name, value in FILLING.items() if name in names}
    naming = [
        {name: [id] if name in ("files", "cites") else id} for name in NAMING if name in names
    ]
    return [filled | one for one in naming] or [filled]


def api_requests(server):
    """For each route, a function from an id to the requests that try it."""
    document = server.root.ok("GET", "/openapi.json")
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            shapes = re.findall(r"schemas/([\w-]+)", json.dumps(route.get("requestBody")))
            names = document["components"]["schemas"][shapes[0]]["properties"] if shapes else {}
            yield method.upper(), path, "json", names


def walk(reader, server, ids):
    """Tries each id on each route and page. Gives the path, the id and the responses."""
    forms = [
        (method, path, "data", [*FILLING, "follows", "cites", "council"])
        for method, path in page_routes()
    ]
    routes = [*api_requests(server), *forms]
    assert len(routes) > 100
    for method, path, encoding, names in routes:
        deletes = method == "DELETE" or path.endswith(("/delete", "/join"))
        if path in STREAMS or (deletes and getattr(reader, "role", None) == "admin"):
            continue
        is_read = method in ("GET", "HEAD", "DELETE")
        takes_id = "{" in path or (not is_read and set(NAMING) & set(names))
        for id in ids if takes_id else ids[:1]:
            url = re.sub(r"\{[\w:]+\}", id, path)
            tries = [{"params": {}}] if is_read else [{encoding: f} for f in fields_for(names, id)]
            if is_read and not takes_id:
                tries.append({"params": dict.fromkeys(["q", "search"], MARKER[:6])})
                tries += [{"params": {"project": one}} for one in ids if "track-record" in path]
            yield (method, path), id, [reader.request(method, url, **one) for one in tries]


def news_in(response, ids):
    """The ids that it holds and its request did not: a refusal may repeat what it was given."""
    sent = f"{response.request.url} {response.request.read()}"
    return [one for one in ids if one in response.text and one not in sent]


def test_no_route_or_page_tells_a_private_result_from_none(server, private, other):
    unknown, statuses = new_id(), {}
    for route, id, responses in walk(other, server, [unknown, *private.ids]):
        got = [response.status_code for response in responses]
        text = " ".join(response.text for response in responses)
        assert max(got) < 500, (route, id)
        if (other.role, id) != ("admin", private.project):
            assert got == statuses.setdefault(route, got), (route, id)
        assert other.role == "admin" or PROJECT not in text, route
        assert MARKER not in text, route
        if not (other.role == "admin" and re.search("/api/runs$|/costs$|/audit-log", route[1])):
            assert not any(news_in(one, private.subjects) for one in responses), route
    assert statuses["GET", "/api/councils/{id}"] == statuses["GET", "/debates/{id}"] == [404]


def test_the_same_walk_finds_the_words_for_their_author(server, private):
    reads = SimpleNamespace(
        request=lambda method, url, **rest: method == "GET" and private.ana.get(url, **rest)
    )
    found = {
        path
        for (_, path), _, responses in walk(reads, server, private.ids)
        if responses[0] and MARKER in responses[0].text
    }
    assert found >= {"/", "/api/inbox/runs", "/api/files/{id}", "/councils/{id}/download"}
    assert found >= {"/escalations", "/api/track-record", "/projects/{id}/proposals"}


def test_no_stream_tells_of_a_private_result(private, other):
    last = private.org.add(new_id()).id

    def log(reader):
        return events(reader, lambda event: event["subject"] == last)

    hers, theirs = log(private.ana), log(other)
    assert {event["subject"] for event in hers} >= set(private.subjects)
    assert not {event["subject"] for event in theirs} & set(private.subjects)
    assert MARKER in str(hers) and MARKER not in str(theirs)
    assert other.role == "admin" or private.project not in str(theirs)
    for subject in private.subjects:
        assert other.get("/api/events", params={"subject": subject}).status_code == 404
    for subject in ("", *private.subjects[:2]):
        with other.sse("/live", params={"subject": subject}) as stream:
            # Every page hears of this.
            private.org.admin.ok("PATCH", f"/api/agents/{last}", role="viewer")
            allowed = {event["id"] for event in theirs}
            for sent in stream:
                if int(sent.id) > theirs[-1]["id"]:
                    break
                assert int(sent.id) in allowed


@pytest.mark.anyio
async def test_no_tool_tells_a_private_result_from_none(server, private, other):
    async with over_http(server.url, other.key) as agent:
        tools = (await agent.client.list_tools()).tools
        assert len(tools) > 5
        for tool in tools:
            names, refusals = tool.input_schema["properties"], None
            for id in [new_id(), *private.ids][: None if set(NAMING) & set(names) else 1]:
                required = dict.fromkeys(tool.input_schema.get("required", []), id)
                results = [
                    await agent.client.call_tool(tool.name, required | fields)
                    for fields in fields_for(names, id)
                ]
                assert MARKER not in str(results), tool.name
                assert other.role == "admin" or PROJECT not in str(results), tool.name
                refusals = refusals or [result.is_error for result in results]
                assert [result.is_error for result in results] == refusals, (tool.name, id)


def test_an_admin_sees_that_it_exists_and_what_it_cost_and_may_delete_it(org, ana):
    id = council(ana)
    [listed] = org.admin.ok("GET", "/api/runs")
    assert (listed["id"], listed["created_by"], listed["project_id"]) == (id, ana.id, None)
    assert listed["usage"] == ana.ok("GET", f"/api/councils/{id}")["usage"]
    assert "A council by Ana" in org.admin.get("/admin/costs").text
    refused(ana.get("/api/runs"), 403, "Only an admin")

    org.admin.ok("DELETE", f"/api/councils/{id}")
    assert ana.ok("GET", "/api/councils") == []


def test_a_chat_through_v1_is_its_authors_to_read_and_to_delete(org, ana):
    chat = [{"role": "user", "content": MARKER}]
    ana.ok("POST", "/v1/chat/completions", model="council", messages=chat)
    assert org.add("Vic", role="viewer").ok("GET", "/api/councils") == []
    [mine] = ana.ok("GET", "/api/councils")
    ana.ok("DELETE", f"/api/councils/{mine['id']}")
    assert ana.ok("GET", "/api/councils") == []


@pytest.mark.parametrize(("kind", "start"), [("councils", council), ("debates", debate)])
def test_only_its_author_moves_it_and_takes_it_back(org, ana, kind, start):
    ben, project = org.add("Ben"), ana.ok("POST", "/api/projects", name="Billing")["id"]
    id = start(ana, project="billing")
    path, move = f"/api/{kind}/{id}", f"/api/runs/{id}/move"
    assert ben.ok("GET", path)["project_id"] == project
    assert "Shared in Billing" in ben.get(f"/{kind}/{id}").text
    refused(ben.delete(path), 403, "Only its author or an admin")
    for other in (ben, org.admin):
        refused(other.post(move, json={"project": None}), 403, "Only its author")
    refused(ana.post(move, json={"project": "Nowhere"}), 422, "There is no project 'Nowhere'")

    ana.post(f"/{kind}/{id}/move", data={"project": ""})
    assert ben.get(path).status_code == 404 and ben.ok("GET", f"/api/{kind}") == []
    assert "Private" in ana.get(f"/{kind}/{id}").text

    assert ana.ok("POST", move, project="default")["project_id"] == "default"
    assert [one["id"] for one in ben.ok("GET", f"/api/{kind}")] == [id]
    ana.ok("DELETE", path)
    assert events(ben, named(f"{kind[:-1]}.deleted"))[-1]["subject"] == id


def test_open_streams_lose_what_is_taken_back(server, org, ana):
    ben, id = org.add("Ben"), council(ana, project="default")
    after = ben.ok("GET", f"/api/runs/{id}")["last_event"] - 1
    with (
        Client(server.url, ben.key) as client,
        ben.sse("/api/events", params={"after": after}) as stream,
    ):
        whole, one = iter(stream), client.events(id, after)
        assert next(whole).event == next(one).name == "council.finished"
        ana.ok("POST", f"/api/runs/{id}/move", project=None)
        ana.ok("POST", f"/api/councils/{id}/syntheses", strategy="decisive")
        ana.settled(id)
        last = org.add("Last").id
        assert next(whole).json()["subject"] == last
        with pytest.raises(NotFound):
            next(one)


def test_a_follow_up_carries_no_private_thread_into_a_project(org, ana):
    first = council(ana)
    asked = {"question": "And then?", "follows": first}
    refused(ana.post("/api/councils", json=asked | {"project": "default"}), 409, "yours alone")

    ana.ok("POST", f"/api/runs/{first}/move", project="default")
    shared, _ = council(ana, **asked, project="default"), council(ana, **asked)
    assert [one["id"] for one in org.admin.ok("GET", "/api/councils")] == [shared, first]


def test_a_file_is_for_its_uploader_and_for_those_who_see_it_attached(org, ana):
    ben, file = org.add("Ben"), upload(ana)
    asked = {"question": "What does it say?", "files": [file]}
    refused(ben.post("/api/councils", json=asked), 422, "There is no file")
    id = council(ana, files=[file])
    refused(ben.post("/api/councils", json=asked), 422, "There is no file")
    refused(ben.get(f"/api/files/{file}"), 404)

    ana.ok("POST", f"/api/runs/{id}/move", project="default")
    assert ben.ok("GET", f"/api/files/{file}")["text"] == MARKER
    council(ben, **asked)


def test_a_proposal_stays_in_its_project(team):
    team.propose()
    moved = team.author.post(f"/api/runs/{team.id}/move", json={"project": None})
    refused(moved, 409, "stays in its project")
    refused(team.author.delete(f"/api/runs/{team.id}"), 403, "Only an admin")
    refused(team.admin.delete(f"/api/councils/{team.id}"), 404, "no council")


def test_the_command_line_shares_takes_back_and_deletes(cli, model):
    model.script = sample.everyone
    made = json.loads(cli("council", "Which queue?", "--project", "Default", "--json").stdout)
    assert made["project_id"] == "default"
    assert cli("move", made["id"]).exit_code != 0
    assert "yours alone" in cli("move", made["id"], "--private").stderr
    assert "(private)" in cli("list", "costs").stdout
    assert cli("delete", made["id"]).exit_code == 0
    assert json.loads(cli("list", "councils", "--json").stdout) == []


@pytest.mark.anyio
async def test_an_agent_shares_takes_back_and_deletes_through_mcp(server, org, ana):
    async with over_http(server.url, ana.key) as agent:
        id = (await agent.ok("council", question="Which queue?", project="default"))["id"]
        assert org.admin.get(f"/api/councils/{id}").status_code == 200
        await agent.ok("move", id=id)
        assert org.admin.get(f"/api/councils/{id}").status_code == 404
        await agent.ok("delete", id=id)
    assert org.admin.ok("GET", "/api/runs") == []
