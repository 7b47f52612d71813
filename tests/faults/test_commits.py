"""Fails the Nth commit of a run, for every N. Each N has an organisation, whose id says so."""

import itertools
import re
import uuid
from contextlib import contextmanager

import pytest

from tests.compatibility.sample import opened
from tests.faults import ledger
from tests.faults.forks import Server
from tests.servers import Member, environment, eventually
from unswayed.errors import Unavailable
from unswayed.store.tenant import Tenant

AT_ONCE = 6


class Failing:
    def __init__(self, database, org, how, nth):
        self._database, self._org, self._how, self._nth = database, org, how, int(nth)
        # The organisation's first two commits make it and add its member.
        self._commits = itertools.count(-1)

    def __getattr__(self, name):
        return getattr(self._database, name)

    @contextmanager
    def transaction(self):
        with self._database.transaction() as connection:
            yield connection
            is_due = next(self._commits) == self._nth
            if is_due and self._how == "refused":
                self._fail()
        if is_due:
            self._fail()

    def _fail(self):
        print(f"Failed a commit of {self._org}.", flush=True)
        raise Unavailable("The commit failed.")


def fail_commits():
    plain = Tenant.__init__

    def failing(self, org, database, dispatcher):
        if named := re.fullmatch(r"\w+-(refused|unconfirmed)-(\d+)", org):
            database = Failing(database, org, *named.groups())
        plain(self, org, database, dispatcher)

    Tenant.__init__ = failing


@pytest.fixture(scope="module")
def failing(shared_model, tmp_path_factory):
    server = Server(environment(tmp_path_factory.mktemp("commits"), shared_model), fail_commits)
    with server, opened(server.env) as instance:
        yield server, instance


@pytest.mark.parametrize(
    ("kind", "how"),
    # An unconfirmed commit took effect, but its writer heard that it failed.
    [
        *((kind, "refused") for kind in ledger.WORK),
        *((k, "unconfirmed") for k in ("proposal", "council")),
    ],
)
def test_a_run_survives_the_failure_of_any_one_commit(failing, model, kind, how):
    server, instance = failing
    model.script = till = ledger.Till()

    def start(nth):
        org = server.root.ok("POST", "/api/orgs", id=f"{kind}-{how}-{nth}")["id"]
        agent = server.root.ok("POST", f"/api/agents?org={org}", name="Author", kind="person")
        with Member(server.url, agent) as author:
            path, body = ledger.WORK[kind](uuid.uuid4().hex)
            if nth == 1:
                assert author.post(path, json=body).status_code == 503
                path, body = ledger.WORK[kind](uuid.uuid4().hex)
            return org, author.ok("POST", path, **body)["id"]

    def was_hit(org, id):
        tenant = instance.tenant(org)
        eventually(lambda: "running" not in ledger.statuses(tenant).values())
        assert ledger.statuses(tenant)[id] == "finished"
        assert set(ledger.statuses(tenant).values()) == {"finished"}
        names = [event.name for event in ledger.check(tenant, till.paid) if event.subject == id]
        assert names.count("proposal.resolved" if kind == "proposal" else f"{kind}.finished") == 1
        return f"of {org}." in server.log

    hits = []
    while all(hits):
        started = [start(len(hits) + step) for step in range(1, AT_ONCE + 1)]
        hits += [was_hit(*run) for run in started]

    assert hits.index(False) >= 4
    assert "Traceback" not in server.log
    print(f"{kind}, {how}: failed each of {sum(hits)} commits.")
