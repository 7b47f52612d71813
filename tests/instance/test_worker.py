import asyncio
import json
import threading
from functools import partial

import pytest

from tests.compatibility.sample import everyone, opened
from tests.debates import scripts as debates
from tests.faults.forks import Server
from tests.servers import environment, eventually
from tests.standins.openai import OpenAIStandIn
from unswayed.instance import worker
from unswayed.instance.queues import Queues

BURST = 8


def few_places():
    worker.RUNS_AT_ONCE, worker.RUNS_OF_A_KIND = 6, 2


async def never(request):
    await asyncio.Future()


@pytest.fixture(scope="module")
def slow():
    with OpenAIStandIn(never) as slow:
        yield slow


@pytest.fixture(scope="module")
def small(shared_model, slow, tmp_path_factory):
    endpoints = json.dumps({"slow": {"url": slow.url}})
    home = tmp_path_factory.mktemp("small")
    server = Server(environment(home, shared_model, UNSWAYED_ENDPOINTS=endpoints), few_places)
    with server:
        yield server


@pytest.fixture
def burst(small, slow, model):
    """An organisation that has asked for more runs than a worker has places, all of them stuck."""
    model.script, admin = everyone, small.org().admin
    ask = partial(admin.ok, "POST", "/api/councils", question="Which?", models=["slow:a"] * 2)
    ids = [ask()["id"] for _ in range(BURST)]
    eventually(lambda: slow.in_flight >= 4)
    yield admin
    for id in ids:
        admin.ok("POST", f"/api/runs/{id}/cancel")
    eventually(lambda: not slow.in_flight)


def finishes(admin):
    id = admin.ok("POST", "/api/councils", question="Which queue should we use?")["id"]
    return admin.settled(id)["status"] == "finished"


def test_one_organisations_burst_starves_no_other(small, burst, slow):
    assert finishes(small.org().admin)
    assert slow.in_flight == 4


def test_a_slow_provider_starves_no_run_on_another(burst):
    assert finishes(burst)


def test_work_that_falls_due_in_mid_run_cuts_off_no_call(small, model):
    released, admin = threading.Event(), small.org().admin

    async def script(request):
        while not released.is_set():
            await asyncio.sleep(0.02)
        return everyone(request)

    model.script = script
    body = {"topic": debates.TOPIC, "personas": debates.PERSONAS[:2], "max_messages": 2}
    id = admin.ok("POST", "/api/debates", max_rooms=0, **body)["id"]
    eventually(lambda: model.in_flight == 2)
    admin.ok("POST", f"/api/debates/{id}/messages", content="What about custody?")
    with opened(small.env) as instance:
        queues = Queues(instance.settings)
        eventually(lambda: len(queues.open().list_workflows()) == 1)
        released.set()
        assert admin.settled(id)["status"] == "finished"
        assert [debates.step(request) for request in model.requests].count("opening") == 2

        # Finished jobs do not pile up.
        eventually(lambda: not queues.open().list_workflows())
        queues.close()
