"""The routes, fields, events, flags and pages that the manual of 0.1.0 shows, each in use."""

import asyncio
import threading
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from tests.compatibility.sample import ENTRIES, everyone
from tests.councils import scripts as councils
from tests.debates import scripts as debates
from tests.proposals import scripts as proposals
from tests.proposals.teams import events, named, refused
from tests.servers import eventually
from tests.standins.openai import Refusal

FLAGS = "instant_consensus no_concerns identical_reasoning complex_unanimity echoed_reasoning caved"
ENTRY = "id display_name description source is_editable is_overlaid created_at updated_at etag"


def has(resource, fields):
    assert set(fields.split()) <= resource.keys()
    return resource


def heard(member, subject, last, shown):
    """Checks that the stream up to `last` has each event that is shown, with its data."""
    seen = events(member, named(last), subject)
    data = {has(event, "id name subject at data")["name"]: event["data"] for event in seen}
    for names, fields in shown.items():
        for name in names.split():
            has(data[name], fields)


def pages_open(member, *paths):
    assert {path: member.get(path).status_code for path in paths} == dict.fromkeys(paths, 200)


def test_the_roster(server, org):
    admin = org.admin
    assert admin.get("/healthz").status_code == 200
    assert admin.ok("GET", "/openapi.json")["paths"]
    assert admin.ok("GET", "/api/me")["id"] == admin.id
    assert org.id in {one["id"] for one in server.root.ok("GET", "/api/orgs?limit=1000")}
    server.root.ok("PATCH", f"/api/orgs/{org.id}", allowed_models=None, monthly_budget=50)
    for kind, role in (("person", "viewer"), ("external", "member"), ("model", "member")):
        admin.ok("POST", "/api/agents", name=kind, kind=kind, role=role)
    page = admin.get("/api/agents?limit=3")
    assert (len(page.json()), len(admin.get(page.links["next"]["url"]).json())) == (3, 1)
    person = org.add("Platform PM")
    has(admin.ok("POST", f"/api/agents/{person.id}/invite"), "url")
    has(admin.ok("POST", f"/api/agents/{person.id}/key"), "key")
    refused(person.get("/api/me"), 401)
    refused(admin.get("/api/orgs"), 403)
    pages_open(admin, "/", "/admin")


def test_a_project_with_its_policy_and_targets(org, hook):
    policy = {"max_rounds": 2, "crux": True, "overlap": 0.5, "instant_seconds": 5}
    policy |= {"complex_words": 100, "complex_seconds": 50}
    policy["flags"] = dict(zip(FLAGS.split(), ["hold", "show", "off"] * 2, strict=True))
    occasions = ["vote_needed", "revealed", "escalated", "resolved"]
    notify = [
        {"kind": "discord", "url": hook.url, "mention": "<@&1234>"},
        {"kind": "slack", "url": hook.url},
        {"kind": "webhook", "url": hook.url, "secret": "its own bytes", "on": occasions},
    ]
    path = f"/api/projects/{org.admin.ok('POST', '/api/projects', name='Billing')['id']}"

    project = org.admin.ok("PATCH", path, policy=policy, notify=notify)

    assert policy.pop("flags").items() <= project["policy"]["flags"].items()
    assert policy.items() <= project["policy"].items()
    kept = [{"id": target["id"], "kind": target["kind"]} for target in project["notify"]]
    org.admin.ok("PATCH", path, notify=kept)
    org.admin.ok("POST", f"{path}/deliveries")
    assert len(org.admin.ok("GET", f"{path}/deliveries")) == 3
    assert "default" in {one["id"] for one in org.admin.ok("GET", "/api/projects")}
    pages_open(org.admin, path.removeprefix("/api"), f"{path.removeprefix('/api')}/proposals")


def test_a_proposal_from_a_split_to_a_decision(team):
    admin = team.admin
    team.propose(ref="release-2.4")
    assert [one["id"] for one in team.voters[0].ok("GET", "/api/inbox")] == [team.id]
    pages_open(team.voters[0], f"/proposals/{team.id}/submit")
    assert team.vote("approve", "reject", round=1)["status"] == "debating"
    refused(team.send(0, "reject", round=1), 409)
    team.author.ok("POST", f"{team.path}/rounds")
    assert team.read(team.voters[0])["briefing"]
    because = "An outbox table means that no invoice can be lost in a crash."
    held = team.vote("approve", "approve", round=2, changed_because=because)

    assert held["escalation"]["reason"] == "sycophancy"
    assert "decide" in has(held, "run resolution")["actions"]
    assert [one["id"] for one in admin.ok("GET", "/api/escalations")] == [team.id]
    [flag] = [flag for flag in held["flags"] if flag["reason"] == "instant_consensus"]
    pages_open(admin, "/proposals", f"/proposals/{team.id}", "/escalations")
    admin.ok("POST", f"/api/flags/{has(flag, 'evidence')['id']}/review", note="Read.")
    admin.ok("POST", f"{team.path}/decision", resolution="approved", note="Rehearsed.")
    for path in ("/api/proposals", "/api/projects/default/proposals"):
        assert [one["resolution"] for one in admin.ok("GET", path)] == ["approved"]
    shown = {
        "proposal.opened": "project_id",
        "round.started": "round",
        "opinion.submitted": "round agent_id",
        "round.revealed": "round consensus summary",
        "flag.raised flag.reviewed": "flag_id reason",
        "proposal.escalated": "reason",
        "proposal.resolved": "resolution",
    }
    heard(admin, team.id, "proposal.resolved", shown)
    assert admin.delete(team.path).status_code == 204
    heard(admin, None, "proposal.deleted", {"proposal.deleted": ""})
    refused(admin.get(team.path), 404)


def test_the_other_reasons_to_escalate(team):
    team.configure(policy={"max_rounds": 1})
    team.propose()
    assert team.vote("approve", "abstain")["escalation"]["reason"] == "no_consensus"
    team.propose()
    assert team.author.ok("POST", f"{team.path}/escalate")["escalation"]["reason"] == "manual"
    assert team.author.ok("POST", f"{team.path}/withdraw")["resolution"] == "withdrawn"
    team.propose(deadline=(datetime.now(UTC) + timedelta(seconds=2)).isoformat())
    assert eventually(lambda: team.read()["escalation"])["reason"] == "deadline"


def test_a_run_that_fails_is_stopped_and_goes_on(team, model):
    model.script = lambda request: Refusal(401)
    team.propose(0, by=team.admin, pack="review")
    run = f"/api/runs/{team.id}"
    assert team.admin.settled(team.id)["status"] == "failed"
    model.script = lambda request: asyncio.Future()
    team.admin.ok("POST", f"{run}/retry")
    assert team.admin.ok("POST", f"{run}/cancel")["status"] == "cancelled"
    model.script = proposals.panel("approve")
    team.admin.ok("POST", f"{run}/retry")

    shown = {"seat.failed": "round agent_id", "run.failed run.cancelled": "error"}
    heard(team.admin, team.id, "proposal.opposed", shown | {"run.retried": "by"})
    heard(team.admin, team.id, "run.finished", {"run.finished": "error"})


def test_a_council(org, model):
    admin = org.admin

    def one_fails(part):
        return lambda request: Refusal(401) if request.model == part else everyone(request)

    def ranking(request):
        return Refusal(401) if request.model == "mute" else councils.pointed_ranking(request)

    model.script = councils.playing(answer=one_fails("down"), ranking=ranking)
    upload = admin.post("/api/files", files={"file": ("notes.md", b"It peaks at 300 a second.")})
    models = [f"openai:{name}" for name in ("a", "b", "c", "mute", "down")]
    body = {"pack": "council", "personas": ["sceptic"], "models": models, "chair": "openai:a"}
    body |= {"strategy": "decisive", "files": [upload.json()["id"]]}
    body["history"] = [{"role": "user", "content": "We bill by the hour."}]
    started = admin.post("/api/councils", json={"question": "Which queue?", **body})
    assert started.status_code == 201, started.text
    path = f"/api/councils/{(id := started.json()['id'])}"
    admin.settled(id)

    council = has(admin.ok("GET", path), "status draft last_event agreement")
    assert council["synthesis"] == councils.SYNTHESIS
    assert council["notices"] and council["minority_report"]
    has(council["standing"][0], "score")
    shown = {
        "council.started": "by",
        "stage.started": "stage",
        "answer.finished answer.failed ranking.finished ranking.failed": "member error",
        "synthesis.started synthesis.finished": "chair strategy",
        "synthesis.delta": "text",
        "council.finished": "error",
    }
    heard(admin, id, "council.finished", shown)
    assert events(admin, named("council.finished"), id, after=council["last_event"] - 1)
    admin.ok("POST", f"{path}/syntheses", strategy="creative")
    admin.settled(id)
    admin.settled(admin.ok("POST", "/api/councils", question="And then?", follows=id)["id"])
    assert id in [one["id"] for one in admin.ok("GET", "/api/councils?search=queue")]
    assert id not in [one["id"] for one in admin.ok("GET", "/api/councils?search=zebra")]
    pages_open(admin, f"/councils/{id}")
    assert admin.delete(path).status_code == 204


def test_a_debate(org, model):
    admin, model.script = org.admin, debates.playing(comment={"move": "skip"})
    body = {"topic": debates.TOPIC, "pack": "debate", "personas": debates.PERSONAS[:2]}
    body |= {"max_messages": 4, "max_rooms": 1, "turns": "round_robin", "seed": 1, "threshold": 0.7}
    path = f"/api/debates/{(id := admin.ok('POST', '/api/debates', **body)['id'])}"
    admin.settled(id)

    debate = has(admin.ok("GET", path), "status ended_because")
    has(debate["candidates"][0], "passed_over")
    card = has(debate["cards"][0], "question resolved")
    assert card["disagreement_type"] == "horizon"
    assert {"entry", "steelman", "diagnosis", "resolution"} <= {
        line["phase"] for line in card["transcript"]
    }
    model.script = debates.playing(verdict={"accurate": "no"})
    admin.ok("POST", f"/api/cards/{card['id']}/challenges", content="Custody costs money.")
    shown = {
        "debate.started debate.reopened message.posted candidate.found card.posted": "",
        "debate.opened": "openings",
        "persona.typing": "persona_id room_id",
        "room.opened room.finished room.stalled line.added": "room_id",
        "debate.finished": "error",
    }
    heard(admin, id, "room.stalled", shown)
    admin.settled(id)
    assert [one["id"] for one in admin.ok("GET", "/api/debates")] == [id]
    pages_open(admin, f"/debates/{id}")
    assert admin.delete(path).status_code == 204


def test_a_debate_takes_a_post_while_personas_skip_and_fail(org, model):
    posted, turns = threading.Event(), count()

    async def turn(request):
        if next(turns) == 0:
            return {"reply_to": debates.choices(request, "reply_to")[0], "message": "Thanks!"}
        while not posted.is_set():
            await asyncio.sleep(0.02)
        return Refusal(401)

    admin, model.script = org.admin, debates.playing(turn=turn)
    id = admin.ok("POST", "/api/debates", topic=debates.TOPIC, turns="attention")["id"]
    heard(admin, id, "persona.skipped", {"persona.skipped": "persona_id"})
    first = admin.ok("POST", path := f"/api/debates/{id}/messages", content="What about custody?")
    admin.ok("POST", path, content="And insurance?", reply_to=first["id"])
    posted.set()

    heard(admin, id, "debate.failed", {"persona.failed": "persona_id"})


@pytest.mark.parametrize("kind", ["council", "debate"])
def test_the_events_of_work_that_is_stopped_and_then_fails(org, model, kind):
    admin, model.script = org.admin, lambda request: asyncio.Future()
    body = {"question" if kind == "council" else "topic": "Which queue?", "max_cost": None}
    id = admin.ok("POST", f"/api/{kind}s", **body, models=["openai:a", "openai:b"])["id"]
    admin.ok("POST", f"/api/runs/{id}/cancel")
    model.script = lambda request: Refusal(401)
    admin.ok("POST", f"/api/runs/{id}/retry")

    heard(admin, id, f"{kind}.failed", {f"{kind}.cancelled {kind}.failed": "error"})


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("strategies", "prompt_content"),
        ("personas", "prompt_content model"),
        ("packs", "personas strategy chair"),
    ],
)
def test_the_catalog(org, kind, fields):
    admin, every = org.admin, f"/api/config/{kind}"
    body = {"personas": ["sceptic"]} if kind == "packs" else ENTRIES[kind]
    made = admin.ok("POST", every, display_name="Legal Review", **body)
    one = f"{every}/legal_review"
    read = admin.get(one)

    assert has(read.json(), f"{ENTRY} {fields}") == made
    assert {entry["source"] for entry in admin.ok("GET", every)} == {"system", "custom"}
    refused(admin.post(every, json=made), 409)
    unchanged = {"If-Match": read.headers["ETag"]}
    assert admin.put(one, json=made | {"description": "New."}, headers=unchanged).is_success
    refused(admin.put(one, json=made, headers=unchanged), 412)
    refused(admin.post(f"{one}/reset"), 409)
    assert admin.delete(one).status_code == 204


def test_a_refusal_names_its_cause_and_its_field(org):
    misspelt = org.admin.post("/api/councils", json={"question": "Which?", "stratgy": "decisive"})

    refused(misspelt, 422)
    assert misspelt.json()["field"] == "stratgy"
    refused(org.admin.post("/api/councils", json={"question": "x" * 2_200_000}), 413)


def test_a_council_as_an_openai_model(org, model):
    def ask(**options):
        messages = [{"role": "user", "content": "Which queue should we use?"}]
        body = {"model": "council/review", "messages": messages} | options
        return org.admin.post("/v1/chat/completions", json=body)

    model.script = everyone
    reply = ask(temperature=0.2, max_tokens=5).json()

    assert councils.SYNTHESIS in reply["choices"][0]["message"]["content"]
    assert org.admin.ok("GET", f"/api/councils/{reply['id'].removeprefix('chatcmpl-')}")
    assert "total_tokens" in ask(stream=True, stream_options={"include_usage": True}).text
    assert "council" in {one["id"] for one in org.admin.ok("GET", "/v1/models")["data"]}
    model.script = lambda request: Refusal(401)
    failed = ask()
    assert (failed.status_code, failed.json()["error"]["code"]) == (502, "council_failed")
