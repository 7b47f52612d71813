import asyncio
import signal
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import timedelta
from pathlib import Path

import pytest
import sqlalchemy as sa

from tests.compatibility.sample import everyone, opened
from tests.councils.scripts import asked, stage
from tests.faults import ledger
from tests.faults.forks import Worker, deployment
from tests.proposals.scripts import opinion
from tests.proposals.teams import Team, events, named
from tests.servers import environment, eventually
from unswayed.councils import service as councils
from unswayed.councils.resources import NewCouncil
from unswayed.instance import heartbeat
from unswayed.instance.schema import TENANT
from unswayed.instance.tables import workers
from unswayed.orgs.keys import identify
from unswayed.orgs.service import owner
from unswayed.runs import watch
from unswayed.store.stamps import new_id, now

MEMBERS = 4
QUESTION = NewCouncil(question="Which queue should we use?")


class Held:
    """A model whose rankings wait until they are released."""

    def __init__(self):
        self.released = threading.Event()

    async def __call__(self, request):
        while stage(request) == "ranking" and not self.released.is_set():
            await asyncio.sleep(0.02)
        return everyone(request)


@pytest.fixture
def env(home, model):
    return environment(home, model)


@pytest.fixture
def instance(env):
    with opened(env) as instance:
        yield instance


@pytest.fixture
def held(model):
    model.script = Held()
    return model.script


def start_council(instance, model):
    """Returns once a worker has saved the answers and waits for the rankings."""
    id = councils.start(owner(instance), QUESTION).id
    eventually(lambda: len(asked(model, "ranking")) == MEMBERS)
    return id


def finish(instance, id):
    eventually(lambda: councils.get(owner(instance), id).status == "finished")


def everything(instance):
    with instance.tenant("default").read() as tx:
        return [tx.execute(sa.select(table)).all() for table in TENANT.metadata.sorted_tables]


def unwatched():
    """The watch would most often stop the run first, and leave the fence untried."""
    watch.WATCH_SECONDS = 3600


def test_a_frozen_worker_is_taken_over_and_writes_nothing_when_it_wakes(env, instance, model, held):
    with Worker(env, unwatched) as sleeper, ExitStack() as later:
        id = start_council(instance, model)
        heir = later.enter_context(Worker(env))
        with frozen_between_transactions(sleeper, env):
            eventually(lambda: len(asked(model, "ranking")) == 2 * MEMBERS)
            held.released.set()
            finish(instance, id)
            before, calls = everything(instance), len(model.requests)
        heir.kill()
        time.sleep(1.5)

        assert everything(instance) == before
        assert len(model.requests) == calls
        assert len(asked(model, "answer")) == MEMBERS
        # It is a worker still.
        finish(instance, councils.start(owner(instance), QUESTION).id)


def frozen_between_transactions(worker, env):
    """Nothing can take a SQLite file's lock from a process that is frozen with it."""
    frozen = ExitStack()
    with ExitStack() as locks:
        for file in Path(env["UNSWAYED_HOME"]).rglob("*.db"):
            locks.enter_context(closing(sqlite3.connect(file))).execute("BEGIN IMMEDIATE")
        frozen.enter_context(worker.frozen())
        time.sleep(0.1)
    return frozen


def never_taken_for_dead():
    heartbeat.SILENCE = timedelta(hours=1)


def test_a_worker_that_is_stopped_hands_over_at_once(env, instance, model, held):
    first, second = (Worker(env, never_taken_for_dead) for _ in range(2))
    with first:
        id = start_council(instance, model)
        assert first.stop(signal.SIGTERM) == 0
    held.released.set()

    with second:
        finish(instance, id)
    assert first.log == "The worker is ready.\n"
    assert len(asked(model, "answer")) == MEMBERS


def test_a_run_goes_on_however_long_everything_was_down(env, instance, model, held):
    with Worker(env):
        id = start_council(instance, model)
    with instance.database.transaction() as connection:
        connection.execute(workers.update().values(beat_at=now() - timedelta(days=400)))
    held.released.set()

    def known():
        with instance.database.snapshot() as connection:
            return connection.execute(sa.select(workers)).all()

    with Worker(env):
        finish(instance, id)
        eventually(lambda: len(known()) == 1)


def test_replies_that_come_while_the_database_is_away_are_kept(home, cluster, model, held):
    env = environment(home, model, UNSWAYED_DATABASE_URL=cluster.new_database())
    with Worker(env), opened(env) as instance:
        id = start_council(instance, model)
        cluster.crash()
        try:
            held.released.set()
            eventually(lambda: not model.in_flight)
            time.sleep(0.5)
        finally:
            cluster.start()
        finish(instance, id)
    assert len(model.requests) == 2 * MEMBERS + 1


@pytest.fixture
def four(env):
    with ExitStack() as stack:
        yield deployment(stack, env)


def test_on_four_processes_votes_reveal_once_and_no_death_stops_a_run(four, instance, model):
    servers, team = four[:2], Team(four[0].org())
    team.voters += [team.org.add(f"PM {letter}", "external") for letter in "DEF"]
    together = threading.Barrier(len(team.voters))

    def vote(number):
        together.wait()
        url = f"{servers[number % 2].url}{team.path}/opinions"
        return team.voters[number].post(url, json=opinion(number, "reject")).status_code

    with ThreadPoolExecutor(len(team.voters)) as threads:
        for _ in range(8):
            team.propose(len(team.voters))
            assert set(threads.map(vote, range(len(team.voters)))) == {201}
            assert team.read()["rounds"][0]["revealed"]

    tenant, till = instance.tenant(team.org.id), ledger.Till()
    model.script = till
    team.admin.base_url = servers[1].url
    for victim in four:
        till.script, ids = Held(), []
        model.requests.clear()
        key = f"Bearer {victim.env['OPENAI_API_KEY']}"
        # Whoever looks first takes a run, so they are started until the victim has one.
        while not any(request.headers["authorization"] == key for request in model.requests):
            caller = identify(instance, team.admin.key)
            ids.append(councils.start(caller, NewCouncil(question=f"Which? {new_id()}")).id)
            time.sleep(0.15)
        victim.kill()
        till.script.released.set()
        eventually(lambda: set(ledger.statuses(tenant).values()) == {"finished"})
        victim.start()

    seen = events(team.admin, named("council.finished"), ids[-1])
    assert seen == [
        event.model_dump(mode="json")
        for event in ledger.check(tenant, till.paid)
        if event.subject == ids[-1]
    ]
