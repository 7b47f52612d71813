"""An organisation with something in every table, and all that can be read of it."""

import asyncio
import os
from contextlib import contextmanager
from datetime import UTC, datetime
from unittest.mock import patch

from starlette.testclient import TestClient

from tests.councils import scripts as councils
from tests.debates import scripts as debates
from tests.proposals import scripts as proposals
from tests.servers import eventually
from tests.standins.loopback import Call
from unswayed import settings
from unswayed.api.app import create_app
from unswayed.client import Client
from unswayed.instance import offline
from unswayed.orgs import spend
from unswayed.orgs.keys import identify
from unswayed.snapshots import archive

UNFINISHED = "Which region should we leave?"
ODD_TEXT = 'Ünïcödé, 风险官, 🚀, a "quote", a \\ and\r\na line\u2028break.'


def everyone(request):
    """A model for proposals, debates and councils alike."""
    if "read_file" in request.tools and not request.calls:
        return Call("read_file", {"path": "notes.md"})
    if debates.step(request):
        return debates.lively(request)
    if "vote" in request.fields:
        return proposals.ballot(request, "reject")
    return councils.council(request)


async def everyone_but_one_chair(request):
    if UNFINISHED in request.text and councils.stage(request) == "synthesis":
        await asyncio.Future()
    return everyone(request)


def fill(server, model, hook):
    """Fills `default`, and kills the server while a council is running. Gives the keys by name."""
    model.script, hook.answer = everyone_but_one_chair, (503, {"Retry-After": "1"}, b"")
    keys = {"Root": server.root.key}
    with Client(server.url, keys["Root"]) as root:
        for name in ("Payments", "Platform"):
            keys[name] = root.add_agent(name, "external").key
        for kind, entry in ENTRIES.items():
            server.root.ok("POST", f"/api/config/{kind}", id="own", display_name="Own", **entry)
        root.add_project("Hiring", private=True)
        root.add_project(
            "Billing", notify=[{"kind": "webhook", "url": hook.url, "on": ["escalated"]}]
        )

        def propose(title, *votes):
            far = datetime(2120, 1, 1, tzinfo=UTC)
            voters = ["Payments", "Platform"]
            made = root.propose(title, ODD_TEXT, voters=voters, project="Billing", deadline=far)
            for number, vote in enumerate(votes):
                with Client(server.url, keys[voters[number]]) as voter:
                    voter.vote(made, **proposals.opinion(number, vote))

        propose("Open", "approve")
        propose("Debating", "approve", "reject")
        propose("Escalated", "approve", "approve")
        notes = root.upload("notes.md", ODD_TEXT.encode())
        code, _unused = (
            server.root.post("/api/snapshots", content=archive.pack([file]).data).json()["id"]
            for file in (("notes.md", ODD_TEXT.encode()), ("logo.png", None))
        )
        for started in (
            root.propose("Finished", "Move billing to events.", pack="review"),
            root.start_debate(debates.TOPIC, personas=debates.PERSONAS, **debates.LIVELY),
            root.start_council(
                "Which queue should we use?", files=[notes.id], strategy="own", snapshot=code
            ),
        ):
            assert root.wait(started.id).status == "finished"
        asked = [{"role": "user", "content": "Which cache should we use?"}]
        server.root.ok("POST", "/v1/chat/completions", model="council", messages=asked)
        model.requests.clear()
        root.start_council(UNFINISHED)
        eventually(lambda: councils.asked(model, "synthesis") and hook.requests)
        server.root.ok("PATCH", "/api/orgs/default", monthly_budget=12.5)
    server.kill()
    with opened(server.env) as instance, instance.tenant("default").write() as tx:
        spend.add(tx, 0.1 + 0.2)  # The scripted model reports no cost.
    return keys


ENTRIES = {
    "strategies": {"prompt_content": ODD_TEXT},
    "personas": {"prompt_content": "You ask who pays."},
    "packs": {"personas": ["own", "sceptic"]},
}


@contextmanager
def opened(env):
    with patch.dict(os.environ, env, clear=True), offline.opened(settings.load()) as instance:
        yield instance


def readings(env, keys):
    """Every resource and event, as each of these agents reads it. No job runs meanwhile."""
    with opened(env) as instance, TestClient(create_app(instance)) as http:
        found = {name: _read(http, key) for name, key in keys.items()}
        with identify(instance, keys["Root"]).tenant.read() as tx:
            events = [event.model_dump(mode="json") for event in tx.events_after(0, None, 10_000)]
    return found | {"events": events}


def _read(http, key):
    found = {}

    def get(path):
        response = http.get(f"/api/{path}", headers={"Authorization": f"Bearer {key}"})
        assert response.status_code in (200, 403), response.text
        found[path] = response.json() if response.is_success else []
        return found[path]

    for path in ("me", "agents", "inbox", "escalations", *(f"config/{k}/own" for k in ENTRIES)):
        get(path)
    for project in get("projects"):
        get(f"projects/{project['id']}/deliveries")
    for kind in ("proposals", "debates", "councils"):
        for one in get(kind):
            get(f"{kind}/{one['id']}")
            get(f"runs/{one['id']}")
    return found
