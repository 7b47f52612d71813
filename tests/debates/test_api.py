import asyncio
import threading

import pytest

from tests.debates.scripts import LIVELY, PERSONAS, TOPIC, lively, playing, speaker, step
from tests.runs.proxy import Proxy
from tests.servers import Server, environment, eventually
from tests.standins.loopback import Raw
from tests.standins.openrouter import OpenRouterStandIn
from unswayed.client import Client

PAIR = {"topic": TOPIC, "personas": PERSONAS[:2], "max_messages": 3, "max_rooms": 1}


class Pause:
    """A script that holds back the requests that `when` picks, until `go` is set."""

    def __init__(self, when, script=lively):
        self.when, self.script = when, script
        self.go, self.held = threading.Event(), []

    async def __call__(self, request):
        if self.when(request) and not self.go.is_set():
            self.held.append(request)
            while not self.go.is_set():
                await asyncio.sleep(0.02)
        return self.script(request)


def start(member, **body):
    return member.ok("POST", "/api/debates", **PAIR | body)["id"]


def ended(member, id):
    member.settled(id)
    return member.ok("GET", f"/api/debates/{id}")


def test_strangers_viewers_and_members_can_do_only_their_part(server, org, model):
    model.script = lively
    id = start(org.admin, project="default")
    card = ended(org.admin, id)["cards"][0]["id"]
    stranger, viewer = server.org().admin, org.add("Viewer", role="viewer")
    for path in (f"/api/debates/{id}/messages", f"/api/cards/{card}/challenges"):
        assert stranger.post(path, json={"content": "No."}).status_code == 404
        assert viewer.post(path, json={"content": "No."}).status_code == 403
    assert stranger.get(f"/api/debates/{id}").status_code == 404
    assert stranger.ok("GET", "/api/debates") == []
    assert viewer.post("/api/debates", json=PAIR).status_code == 403
    assert [debate["id"] for debate in viewer.ok("GET", "/api/debates?search=BITCOIN")] == [id]
    assert viewer.ok("GET", "/api/debates?search=%25") == []
    assert org.add("Member").delete(f"/api/debates/{id}").status_code == 403
    assert org.admin.delete(f"/api/debates/{id}").status_code == 204
    gone = org.admin.post(f"/api/cards/{card}/challenges", json={"content": "No."})
    assert gone.status_code == 404


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"personas": PERSONAS[:1]}, "two to eight personas; got 1"),
        ({"personas": []}, "two to eight personas; got 0"),
        ({"personas": [{"name": f"P{n}", "brief": "Talk."} for n in range(9)]}, "got 9"),
        ({"personas": [PERSONAS[1], PERSONAS[1] | {"name": "trader"}]}, "Two personas are named"),
        ({"topic": "  "}, "topic: It is empty"),
        ({"turns": "loudest"}, "turns"),
    ],
)
def test_a_bad_debate_is_refused_with_the_cause(org, model, change, cause):
    response = org.admin.post("/api/debates", json=PAIR | change)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert (org.admin.ok("GET", "/api/debates"), model.requests) == ([], [])


def test_no_opening_can_be_read_until_all_have_one(org, model):
    model.script = pause = Pause(lambda r: step(r) == "opening" and speaker(r) == "Trader")
    id = start(org.admin)
    eventually(lambda: org.admin.ok("GET", f"/api/debates/{id}")["usage"]["calls"])
    assert "opens with a view" not in org.admin.get(f"/api/debates/{id}").text
    pause.go.set()
    assert all(persona["opening"] for persona in ended(org.admin, id)["personas"])


def test_a_person_posts_and_the_persona_named_answers(org, model):
    model.script = pause = Pause(lambda request: step(request) == "turn")
    id = start(org.admin, personas=PERSONAS, max_rooms=0)
    path = f"/api/debates/{id}/messages"
    eventually(lambda: pause.held)
    typing = speaker(pause.held[0])
    assert org.admin.ok("GET", f"/api/debates/{id}")["typing"] == [typing.lower()]
    unknown = org.admin.post(path, json={"content": "What?", "reply_to": "m9"})
    assert (unknown.status_code, "no message 'm9'" in unknown.text) == (422, True)
    named = "Builder" if typing != "Builder" else "Trader"
    org.admin.ok("POST", path, content=f"@{named}, what about taxes?")
    pause.go.set()
    authors = [message["author"] for message in ended(org.admin, id)["messages"]]
    assert authors[:3] == ["Admin", typing, named]
    assert any("Admin: @" in request.system for request in model.requests)
    assert org.admin.post(path, json={"content": "Hello?"}).status_code == 409


def test_a_person_is_answered_in_a_word_at_the_cap_and_by_a_persona_who_was_typing(org, model):
    script = playing(answer={"message": "Yes."})
    model.script = pause = Pause(lambda request: step(request) == "turn", script)
    id = start(org.admin, personas=PERSONAS, max_rooms=0, max_messages=1)
    eventually(lambda: pause.held)
    typing = speaker(pause.held[0])
    asked = org.admin.ok("POST", f"/api/debates/{id}/messages", content=f"{typing}, is it safe?")
    pause.go.set()
    last = ended(org.admin, id)["messages"][-1]
    assert (last["author"], last["content"], last["reply_to"]) == (typing, "Yes.", asked["id"])


def test_a_persons_challenge_reopens_a_debate_that_was_at_its_caps(org, model):
    model.script = pause = Pause(lambda request: "Taxes decide it." in request.system)
    id = start(org.admin)
    [card] = ended(org.admin, id)["cards"]
    path = f"/api/cards/{card['id']}/challenges"
    made = org.admin.ok("POST", path, content="Taxes decide it.")
    reopened = org.admin.ok("GET", f"/api/debates/{id}")
    assert (reopened["status"], reopened["ended_because"]) == ("running", None)
    assert org.admin.post(path, json={"content": "And fees."}).status_code == 409
    pause.go.set()
    debate = ended(org.admin, id)
    room = debate["rooms"][1]
    assert (room["id"], room["challenges"]) == (made["room_id"], card["id"])
    assert (room["personas"], len(debate["cards"])) == (list(card["personas"]), 2)


def test_stopping_leaves_no_room_running_and_a_retry_takes_it_up(org, model):
    model.script = pause = Pause(lambda request: step(request) == "cause")
    id = start(org.admin)
    eventually(lambda: pause.held)
    org.admin.ok("POST", f"/api/runs/{id}/cancel")
    stopped = ended(org.admin, id)
    [room] = stopped["rooms"]
    assert (stopped["status"], stopped["ended_because"]) == ("cancelled", "Cancelled by Admin.")
    assert (room["status"], room["phase"], room["typing"]) == ("stalled", "diagnosis", [])
    pause.go.set()
    org.admin.ok("POST", f"/api/runs/{id}/retry")
    [card] = ended(org.admin, id)["cards"]
    assert card["transcript"][: len(room["transcript"])] == room["transcript"]


def test_the_cap_on_cost_ends_a_debate_and_a_higher_one_resumes_it(model, monkeypatch):
    with OpenRouterStandIn(lively) as paid:
        paid.cost = 0.01
        monkeypatch.setenv("OPENROUTER_BASE_URL", paid.url)
        monkeypatch.setenv("OPENROUTER_API_KEY", "test")
        monkeypatch.setenv("UNSWAYED_MODEL", "openrouter:openai/gpt-4o")
        with Client() as client:
            id = client.start_debate(**PAIR, max_cost=0.095).id
            client.wait(id)
            debate = client.get_debate(id)
            assert ("cap on cost" in debate.ended_because, debate.usage.calls) == (True, 10)
            client.retry(id, max_cost=1)
            client.wait(id)
            assert len(client.get_debate(id).cards) == 1
    assert len({request.text for request in paid.requests}) == len(paid.requests)


def test_a_challenge_renews_the_cap_also_after_a_call_of_unknown_cost(model, monkeypatch):
    with Proxy(lively) as paid:
        monkeypatch.setenv("OPENAI_BASE_URL", paid.url)
        with Client() as client:
            client.wait(client.start_debate(**PAIR, seed=1).id)
            cap, broken = 0.1 * (len(paid.requests) + 2), [Raw([b'{"id'], "application/json")]
            paid.script = lambda request: broken.pop() if broken else lively(request)
            id = client.wait(client.start_debate(**PAIR, seed=1, max_cost=cap).id).id
            debate = client.get_debate(id)
            assert (debate.status, debate.usage.cost) == ("finished", None)

            client.challenge(debate.cards[0].id, "Neither of you counted custody.")

            assert client.wait(id).error is None


def test_a_debate_killed_inside_two_rooms_resumes_with_every_line_in_its_own_seat(home, model):
    script = playing(comment={"move": "comment"})
    model.script = pause = Pause(lambda request: step(request) == "cause", script)
    with Server(environment(home, model)) as server:
        admin = server.org().admin
        id = start(admin, personas=PERSONAS, **LIVELY | {"max_rooms": 2})
        eventually(lambda: len(pause.held) == 2)
        before = admin.ok("GET", f"/api/debates/{id}")
        server.kill()
        answered = [request.text for request in model.requests if request not in pause.held]
        model.requests.clear()
        pause.go.set()
        server.start()
        debate = ended(admin, id)
    names = {persona["id"]: persona["name"] for persona in debate["personas"]}
    assert len(debate["cards"]) == 2
    assert not {request.text for request in model.requests} & set(answered)
    for was, room in zip(before["rooms"], debate["rooms"], strict=True):
        lines = room["transcript"]
        assert lines[: len(was["transcript"])] == was["transcript"] != []
        assert all(f"[{names[line['persona_id']]}]" in line["content"] for line in lines)
        assert {line["persona_id"] for line in lines} == set(room["personas"])
