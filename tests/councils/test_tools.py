import pytest

from tests.councils import scripts
from tests.councils.scripts import SYNTHESIS, ask, asked
from tests.runs.test_tool_servers import WIKI
from tests.standins.loopback import Call, Refusal
from unswayed import reports
from unswayed.runs.looking import MOST_STEPS
from unswayed.snapshots import archive

MODELS = ["openai:a", "openai:b", "openai:c-1b"]


@pytest.fixture
def snapshot(org):
    files = archive.pack([("lib/lock.py", b"held = True\n")])
    return org.admin.post("/api/snapshots", content=files.data).json()["id"]


def council_on(org, snapshot):
    body = {"question": "Is lock.py right?", "models": MODELS, "snapshot": snapshot}
    id = org.admin.ok("POST", "/api/councils", **body)["id"]
    assert org.admin.settled(id)["status"] == "finished"
    return org.admin.ok("GET", f"/api/councils/{id}")


def test_members_and_rankers_read_the_code_with_tools_or_without(org, model, snapshot):
    def script(request):
        if request.tools and request.model == "b":
            return Refusal(400, "This model does not support tools")
        if request.tools and not request.calls:
            return [Call("read_file", {"path": "lib/lock.py"}), Call("search", {"text": "<b>\n"})]
        return scripts.council(request)

    model.script = script
    council = council_on(org, snapshot)

    for stage in ("answer", "ranking"):
        last = {request.model: request for request in asked(model, stage)}
        assert "1 held = True" in last["a"].results[0] and "held" not in last["a"].text
        assert all("1 held = True" in last[name].system for name in ("b", "c-1b"))
    assert not asked(model, "synthesis")[0].tools
    looked_up = [answer["looked_up"] for answer in council["answers"]]
    assert looked_up == [["read_file lib/lock.py", "search <b>"], [], []]
    assert sorted(notice.split()[0] for notice in council["notices"]) == MODELS[1:]
    page = org.admin.get(f"/councils/{council['id']}").text
    assert "Looked up: read_file lib/lock.py; search &lt;b&gt;" in page


def test_members_that_take_every_step_stay_under_the_cap_on_calls(org, model, snapshot):
    model.script = lambda asked: Call("list_files") if asked.tools else scripts.council(asked)
    council = council_on(org, snapshot)
    assert council["usage"]["calls"] == 2 * 2 * MOST_STEPS + 2 + 1


def test_members_use_the_operators_tools_and_one_that_cannot_is_named(config, model, request):
    def script(request):
        if request.tools and not request.calls:
            return Call("wiki_search", {"text": "queues"})
        return scripts.council(request)

    config.write_text(WIKI)
    model.script = script
    council = ask(request.getfixturevalue("client"), models=MODELS[1:])

    assert any("The wiki on queues" in str(one.results) for one in model.requests)
    assert council.synthesis == SYNTHESIS
    assert council.notices[0] == "openai:c-1b could not use the tools that the settings name."
    assert "wiki_search queues" in str(reports.of(council))
