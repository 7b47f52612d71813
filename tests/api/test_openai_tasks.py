import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.compatibility.sample import opened
from tests.servers import Server, environment, eventually
from tests.standins.openai import Refusal
from tests.standins.openrouter import OpenRouterStandIn
from unswayed.instance.schema import TENANT

PATH = "/v1/chat/completions"
TITLE = '{"title": "Queues"}'
PROMPT = "### Task:\nGive this chat a title.\nUSER: Which queue suits project Heron?"
# As Open WebUI asks for a title.
TASK = {
    "model": "task",
    "messages": [{"role": "user", "content": PROMPT}],
    "stream": False,
    "max_completion_tokens": 1000,
}


@pytest.fixture(autouse=True)
def scripted(model):
    model.script = lambda request: f"<think>Hm.</think>{TITLE}"


def test_a_task_is_listed_makes_one_call_and_keeps_no_record(org, model):
    listed = [one["id"] for one in org.admin.ok("GET", "/v1/models")["data"]]
    reply = org.admin.ok("POST", PATH, **TASK)

    assert listed[0] == "council" and {"task", "task/review"} <= set(listed)
    assert reply["choices"][0]["message"]["content"] == TITLE and reply["usage"]["total_tokens"]
    assert [request.user for request in model.requests] == [PROMPT]
    assert org.admin.ok("GET", "/api/councils") == []
    assert org.admin.get(f"/api/runs/{reply['id'].removeprefix('chatcmpl-')}").status_code == 404


def test_a_task_that_a_crash_cuts_off_leaves_none_of_its_prompt(home, model):
    model.script = lambda request: asyncio.sleep(60)
    with Server(environment(home, model)) as server, ThreadPoolExecutor() as threads:
        threads.submit(server.root.post, PATH, json=TASK)
        eventually(lambda: model.requests)
        server.kill()
    with opened(environment(home, model)) as instance, instance.tenant("default").read() as tx:
        rows = str([tx.execute(table.select()).all() for table in TENANT.metadata.sorted_tables])
    assert "'task'" in rows and "Heron" not in rows


def test_a_task_streams_and_reads_the_earlier_turns(org, model):
    messages = [{"role": "system", "content": "Be brief."}, *TASK["messages"]]
    text = org.admin.post(PATH, json=TASK | {"messages": messages, "stream": True}).text
    assert "Queues" in text and text.endswith("data: [DONE]\n\n")
    assert "Be brief." in model.requests[0].system


def test_a_packs_task_stays_on_the_packs_models(org, model):
    seats = [{"name": name, "brief": "Think.", "model": f"openai:{name}"} for name in "ab"]
    pack = org.admin.ok("POST", "/api/config/packs", display_name="Ours", personas=seats)
    org.admin.ok("POST", PATH, **TASK | {"model": f"task/{pack['id']}"})
    assert [request.model for request in model.requests] == ["a"]


def test_a_task_that_fails_gives_its_cause(org, model):
    model.script = lambda request: Refusal(500, "Out of memory.")
    response = org.admin.post(PATH, json=TASK)
    assert response.status_code == 502 and "Out of memory." in response.json()["error"]["message"]
    assert len(model.requests) == 1


def test_a_task_needs_a_member_and_an_allowed_model(org, server, model):
    strict = server.org(allowed_models=[]).admin
    for caller in (org.add("Guest", role="viewer"), strict):
        assert caller.post(PATH, json=TASK).status_code == 403
    assert not model.requests


def test_tasks_count_against_the_budget_and_leave_no_text_behind(home, model, cli, tmp_path):
    with OpenRouterStandIn(lambda request: TITLE) as hosted:
        hosted.cost = 0.5
        settings = {
            "OPENROUTER_BASE_URL": hosted.url,
            "OPENROUTER_API_KEY": "test",
            "UNSWAYED_FAST_MODEL": "openrouter:openai/gpt-4o",
        }
        with Server(environment(home, model, **settings)) as server:
            org = server.org(monthly_budget=1)
            replies = [org.admin.post(PATH, json=TASK) for _ in range(3)]
            assert server.root.ok("GET", "/api/orgs")[1]["spend"] == 1
    assert [reply.status_code for reply in replies] == [200, 200, 403]
    assert "monthly budget" in replies[2].json()["error"]["message"]
    assert cli("export", tmp_path / "org.jsonl", "--org", org.id).exit_code == 0
    assert "Heron" not in (tmp_path / "org.jsonl").read_text()
