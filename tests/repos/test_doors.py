"""A repository reaches the seats by every door that runs on the user's machine, and no other."""

import json
import os

import pytest

import unswayed
from tests.councils import scripts as councils
from tests.mcp.agents import over_http, over_stdio
from tests.proposals.scripts import panel
from tests.standins.loopback import Call
from unswayed.client import Client

CODE_REVIEW = ["Logic reviewer", "Integration reviewer", "Safety reviewer"]
DIFF = "--- a/app.py\n+++ b/app.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n"


def reading(path, then):
    """A model that reads this file first, wherever it has tools."""

    def script(request):
        return (
            Call("read_file", {"path": path})
            if request.tools and not request.calls
            else then(request)
        )

    return script


def was_read(model):
    return "\n".join(result for request in model.requests for result in request.results)


def seats(proposal):
    return [voter.name for voter in proposal.voters]


def test_the_repositorys_file_gives_the_seats_and_their_rules_unless_a_flag_does(
    cli, model, repo, monkeypatch
):
    model.script = reading("lib/lock.py", panel())
    settings = 'pack = "panel.yaml"\nrules = ["docs/rules.md"]'
    pack = "personas: [{name: DBA, brief: Mind the locks.}, tester]"
    repo.commit({".unswayed.toml": settings, "docs/rules.md": "No floats.", "panel.yaml": pack})
    repo.write({"app.py": "x = 2\n", "uv.lock": "1\n"})
    repo.git("add", ".")
    monkeypatch.chdir(repo.path / "lib")

    own, flagged = (
        json.loads(cli("review", "--staged", "--json", *flags).stdout)
        for flags in ([], ["--pack", "code_review"])
    )

    assert [voter["name"] for voter in own["voters"]] == ["DBA", "Tester"]
    assert [voter["name"] for voter in flagged["voters"]] == CODE_REVIEW
    assert own["rounds"][0]["skipped"] == [{"path": "uv.lock", "reason": "lock file"}]
    assert all("No floats." in one.system for one in model.requests if "vote" in one.fields)
    assert "held = True" in was_read(model)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["--git", "nope...HEAD"], 1, "knows no commit 'nope'"),
        (["--git", "HEAD"], 1, "cannot name a model"),
        (["--git", "HEAD", "--repo", "absent"], 1, "absent is not a folder"),
        (["app.py", "--staged"], 2, "exactly one"),
        ([], 2, "exactly one"),
    ],
)
def test_bad_input_is_told_before_any_call(cli, model, repo, monkeypatch, arguments, code, cause):
    repo.commit({".unswayed.toml": 'models = ["openai:other"]'})
    repo.commit({"app.py": "x = 2\n"})
    monkeypatch.chdir(repo.path)
    done = cli("review", *arguments)
    assert done.exit_code == code and cause in done.stderr and not model.requests


def test_a_server_keeps_one_snapshot_for_the_reviews_of_one_commit(org, model, repo):
    model.script = reading("lib/lock.py", panel())
    repo.commit({"app.py": "x = 2\n"}, "Raise x")
    (repo.path / "lib/lock.py").write_text("not committed")
    with Client(org.server.url, org.add("Ana").key) as client:
        first = client.start_review(git="HEAD", repo=repo.path, ref="pr-1")
        client.wait(first.id)
        assert client.start_review(git="HEAD~1..", repo=repo.path, ref="pr-1").id == first.id
        document = client.start_review("Keep x as it is.", repo=repo.path)
        client.wait(document.id)
        ids = {client.get_run(one.id).snapshot_id for one in (first, document)}
        assert ids == {client.upload_snapshot(repo.path).id}

    assert (first.title, seats(first)) == ("Raise x", CODE_REVIEW) and seats(
        document
    ) != CODE_REVIEW
    assert "held = True" in was_read(model) and "not committed" not in was_read(model)


def test_a_diff_of_another_revision_is_shown_beside_no_code(model, repo):
    model.script = panel()
    diff = "--- a/app.py\n+++ b/app.py\n@@ -2 +2 @@\n-    x = 1\n+    x = 2\n"
    repo.commit({"app.py": "def f():\n    y = 0\n    unrelated = 1\n"})
    assert seats(unswayed.review(diff, repo=repo.path)) == CODE_REVIEW
    assert not any("unrelated" in request.text for request in model.requests)

    repo.commit({"app.py": "def f():\n    x = 2\n    next_line = 1\n"})
    unswayed.review(diff, repo=repo.path)
    assert any("3     next_line = 1" in request.text for request in model.requests)


def test_a_councils_members_read_the_repository(cli, model, repo):
    model.script = reading("lib/lock.py", councils.council)
    done = cli("council", "Is the lock held?", "--repo", repo.path, "--json")
    council = json.loads(done.stdout)
    assert council["synthesis"] == councils.SYNTHESIS and not council["notices"]
    assert was_read(model).count("held = True") == len(council["answers"] + council["rankings"])


def test_a_member_with_no_tools_gets_the_files_that_the_question_names(model, config, repo):
    config.write_text('[profiles."openai:scripted"]\ntools = false\nwindow = 8000')
    model.script = councils.council
    repo.commit({"long.py": "a_line_of_code = 1\n" * 9000})

    council = unswayed.council("Does long.py need `lock.py`?", repo=repo.path)

    asked = councils.asked(model, "answer")[0]
    assert "1 held = True" in asked.text and "app.py" in asked.text and "x = 1" not in asked.text
    assert "1 a_line_of_code" in asked.text and not asked.tools
    assert council.synthesis and "could not search the repository" in council.notices[0]


@pytest.mark.anyio
async def test_mcp_on_the_users_machine_takes_a_range_or_a_path(model, repo):
    model.script = reading("lib/lock.py", panel())
    repo.commit({"app.py": "x = 2\n", "plan.md": "# Keep x\n\nIt is right."}, "Raise x")
    async with over_stdio(dict(os.environ)) as agent:
        listed = await agent.client.list_tools()
        for what, text in (({"git": "HEAD"}, "+x = 2"), ({"path": "plan.md"}, "It is right.")):
            id = (await agent.ok("review", **what, repo=str(repo.path)))["id"]
            assert "3 approve" in (await agent.ok("wait", id=id, seconds=50))["summary"]
            assert text in await agent.read(id, "text")
        assert "is not a file" in await agent.refused("review", path=str(repo.path))
        assert "only one" in await agent.refused("review", text="A plan.", git="HEAD")

    assert "held = True" in was_read(model)
    assert (
        len(json.dumps(listed.model_dump(mode="json", by_alias=True, exclude_none=True))) < 15_000
    )


@pytest.mark.anyio
async def test_a_servers_mcp_reads_no_disk(org, model, repo):
    async with over_http(org.server.url, org.add("Coder", "external").key) as agent:
        tools = {tool.name: tool for tool in (await agent.client.list_tools()).tools}
        for tool, arguments in [
            ("review", {"git": "HEAD"}),
            ("review", {"staged": True}),
            ("review", {"path": str(repo.path / "app.py")}),
            ("review", {"text": "A plan.", "repo": str(repo.path)}),
            ("council", {"question": "Why?", "repo": str(repo.path)}),
        ]:
            assert "has no argument" in await agent.refused(tool, **arguments)
            assert not arguments.keys() <= tools[tool].input_schema["properties"].keys()
        assert "Give a text" in await agent.refused("review")
    assert not model.requests
