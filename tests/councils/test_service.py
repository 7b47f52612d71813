import asyncio
import threading

import pytest

from tests import documents
from tests.councils import scripts
from tests.councils.scripts import SYNTHESIS, ask, asked, playing, settled
from tests.servers import eventually
from unswayed.client import Client
from unswayed.errors import Conflict, Invalid, NotFound, UnswayedError


@pytest.fixture(autouse=True)
def scripted(model):
    model.script = scripts.council


@pytest.fixture
def gate(model):
    """No call is answered until it is set."""

    async def script(request):
        while not gate.is_set():
            await asyncio.sleep(0.005)
        return scripts.council(request)

    gate, model.script = threading.Event(), script
    return gate


def test_a_new_synthesis_is_one_call_and_keeps_the_old_one(client, model):
    first = ask(client)
    model.script = playing(synthesis=lambda request: "Wait.")
    again = settled(client, client.synthesise(first.id, "risk_averse"))
    assert (again.synthesis, again.strategy, again.usage.calls) == ("Wait.", "risk_averse", 10)
    assert client.get_strategy("risk_averse").prompt_content in model.requests[-1].user
    assert (again.answers, again.standing) == (first.answers, first.standing)
    assert [(one.strategy, one.content) for one in again.earlier_syntheses] == [
        ("balanced", SYNTHESIS)
    ]


def test_a_running_council_takes_no_new_synthesis_and_no_follow_up(client, gate):
    id = client.start_council("Which queue?").id
    with pytest.raises(Conflict, match="not finished"):
        client.synthesise(id, "decisive")
    with pytest.raises(Conflict, match="not finished"):
        client.start_council("And then?", follows=id)


def test_a_follow_up_carries_the_thread_the_files_and_the_panel(client, model):
    file = client.upload("load.md", b"We peak at 300 jobs.")
    history = [{"role": "user", "content": "We are three."}]
    first = ask(client, "First?", pack="review", chair="openai:x", strategy="decisive")
    second = ask(client, "Second?", follows=first.id, files=[file.id], history=history)
    client.delete_council(first.id)
    model.requests.clear()
    third = ask(client, "Third?", follows=second.id)
    assert (third.members, third.chair, third.strategy) == (first.members, "openai:x", "decisive")
    told = ("300 jobs", "First?", SYNTHESIS, "We are three.", "Second?", "Third?")
    places = [model.requests[0].text.index(part) for part in told]
    assert places == sorted(places)


def test_every_model_reads_every_attachment(client, model):
    files = {
        "memo.pdf": documents.pdf(["The peak is near."]),
        "costs.docx": documents.docx(["Costs"], [["SQS", "$400"]]),
        "notes.txt": "Café\0 notes".encode("utf-16"),
    }
    council = ask(client, files=[client.upload(*file).id for file in files.items()])
    assert [file.name for file in council.files] == list(files)
    for request in model.requests:
        assert all(part in request.text for part in ("The peak is near.", "$400", "Café notes"))


def test_a_follow_up_needs_its_parents_strategy_only_if_it_names_none(client, home):
    first = ask(client, strategy="decisive")
    (home / "defaults/consensus").mkdir(parents=True)
    (home / "defaults/consensus/decisive.md").write_text("---\nname: [\n---\nDecide.")
    assert ask(client, "And then?", follows=first.id, strategy="creative").synthesis == SYNTHESIS
    with pytest.raises(UnswayedError, match=r"decisive\.md"):
        client.start_council("And then?", follows=first.id)


@pytest.mark.parametrize("how", ["file", "system", "custom"])
def test_an_edit_reaches_the_next_council_and_no_running_or_past_one(
    client, model, home, gate, how
):
    strategy, persona = "balanced", "sceptic"
    if how == "custom":
        strategy = client.create_strategy("Ours", "Old.").id
        persona = client.create_persona("Doubter", "Old.").id
    options = {"strategy": strategy, "personas": [persona, "analyst", "tester"]}
    running = client.start_council("Which queue?", **options)
    if how == "file":
        for path in ("consensus/balanced.md", "personas/sceptic.md"):
            (home / "defaults" / path).parent.mkdir(parents=True)
            (home / "defaults" / path).write_text("EDITED")
    else:
        client.update_strategy(strategy, prompt_content="EDITED", display_name="Renamed")
        client.update_persona(persona, prompt_content="EDITED", display_name="Renamed")
    gate.set()
    past = settled(client, running)
    assert not any("EDITED" in request.text for request in model.requests)
    assert (past.members, past.strategy_name) == (running.members, running.strategy_name)
    ask(client, **options)
    edited = [scripts.stage(request) for request in model.requests if "EDITED" in request.text]
    assert edited == ["answer", "ranking", "synthesis"]
    assert client.get_council(past.id) == past


def test_the_chair_needs_no_download_when_every_member_is_named(model, monkeypatch):
    monkeypatch.delenv("UNSWAYED_MODEL")
    with Client() as client:
        assert ask(client, models=["openai:a", "openai:b"]).chair == "openai:a"


def test_a_bad_request_names_its_cause_and_starts_nothing(client, model):
    for options, cause in [
        ({"question": " \n"}, "question: It is empty"),
        ({"strategy": "bold"}, "no strategy 'bold'. Use one of: balanced, creative"),
        ({"pack": "../packs/council"}, "no pack"),
        ({"personas": [{"name": "Buyer"}]}, "personas.0.brief: Field required"),
        ({"models": ["openai:a"] * 13}, "at most 12 members; got 13"),
        ({"chair": "gpt"}, "provider:name"),
        ({"files": ["absent"]}, "no file 'absent'"),
        ({"follows": "absent"}, "no council 'absent'"),
    ]:
        with pytest.raises(Invalid, match=cause):
            client.start_council(**{"question": "Which queue?"} | options)
    assert (client.list_councils(), model.requests) == ([], [])


def test_councils_are_listed_newest_first_and_can_be_searched(client):
    ids = [ask(client, question).id for question in ("Which queue?", "Is 100% QUEUE uptime real?")]
    assert [one.id for one in client.list_councils(search="queue")] == ids[::-1]
    assert [one.id for one in client.list_councils(search="100%")] == ids[1:]


def test_deleting_a_council_deletes_its_files(client):
    file = client.upload("secret.txt", b"A secret.")
    council = ask(client, files=[file.id])
    client.delete_council(council.id)
    with pytest.raises(NotFound):
        client.get_council(council.id)
    with pytest.raises(Invalid, match="no file"):
        client.start_council("Again?", files=[file.id])


def test_each_route_knows_its_roles_and_its_tenant(org, server):
    viewer, member = org.add("Viewer", role="viewer"), org.add("Member", role="member")
    stranger = server.org().admin
    id = org.admin.ok("POST", "/api/councils", question="Which queue?", project="default")["id"]
    member.settled(id)
    for method, path, body, statuses in [
        ("GET", f"/{id}", None, (404, 200, 200)),
        ("POST", "", {"question": "And?", "follows": id}, (422, 403, 201)),
        ("POST", f"/{id}/syntheses", {"strategy": "decisive"}, (404, 403, 201)),
        ("DELETE", f"/{id}", None, (404, 403, 403)),
    ]:
        for caller, status in zip((stranger, viewer, member), statuses, strict=True):
            response = caller.request(method, f"/api/councils{path}", json=body)
            assert response.status_code == status, (method, path, caller.name)
    for council in member.ok("GET", "/api/councils"):
        member.settled(council["id"])
    assert stranger.ok("GET", "/api/councils") == []
    assert org.admin.delete(f"/api/councils/{id}").status_code == 204


def test_a_reader_who_leaves_in_the_first_stage_catches_up(org, model, gate):
    id = org.admin.ok("POST", "/api/councils", question="Which queue?")["id"]
    with org.admin.stream("GET", f"/api/events?subject={id}"):
        eventually(lambda: len(asked(model, "answer")) == 4)
    left_at = org.admin.ok("GET", f"/api/councils/{id}")["last_event"]
    gate.set()
    org.admin.settled(id)
    with Client(org.server.url, org.admin.key) as client:
        names = [event.name for event in client.follow(id, left_at)]
        assert client.get_council(id).synthesis == SYNTHESIS
    assert names[:5] == ["answer.finished"] * 4 + ["stage.started"]
    assert names[-2:] == ["synthesis.finished", "council.finished"]
