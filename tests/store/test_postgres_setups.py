"""The ways in which people reach a PostgreSQL."""

import json
import os

import pytest

from tests.councils import scripts
from tests.servers import Process, Server, environment


def database_finding(cli):
    findings = json.loads(cli("doctor", "--json", "--model", "local:nobody/absent").stdout)
    return next(one for one in findings if one["check"] == "database")


def finishes_a_council(env, model):
    model.script = scripts.playing()
    with Server(env) as server:
        id = server.root.ok("POST", "/api/councils", question="Which queue?")["id"]
        return server.root.settled(id)["status"] == "finished"


@pytest.mark.parametrize("round_robin", [0, 1])
def test_pgbouncer_in_transaction_mode_is_refused_by_name(cluster, cli, monkeypatch, round_robin):
    options = {"pool_mode": "transaction", "server_round_robin": round_robin, "min_pool_size": 3}
    url = cluster.empty_database()
    with cluster.pooled(url, **options) as pooled:
        monkeypatch.setenv("UNSWAYED_DATABASE_URL", pooled)
        finding = database_finding(cli)
        assert finding["status"] == "failed" and "PgBouncer" in finding["detail"]
        worker = Process(os.environ, "worker")
        assert worker.spawn().wait(60) == 1
    assert "pool_mode = session" in worker.log and "Traceback" not in worker.log
    assert cluster.sql("SELECT FROM pg_namespace WHERE nspname = 'unswayed'", url) in ([], None)


def test_pgbouncer_in_session_mode_works(cluster, model, home):
    with cluster.pooled(cluster.empty_database(), pool_mode="session", default_pool_size=40) as url:
        assert finishes_a_council(environment(home, model, UNSWAYED_DATABASE_URL=url), model)


def test_the_databases_name_may_come_from_the_environment(cluster, model, home):
    url, _, name = cluster.empty_database().rpartition("/")
    before = cluster.sql("SELECT count(*) FROM pg_database")
    env = environment(home, model, UNSWAYED_DATABASE_URL=url, PGDATABASE=name)
    assert finishes_a_council(env, model)
    assert cluster.sql("SELECT count(*) FROM pg_database") == before


def test_doctor_fails_a_database_whose_queues_cannot_be_used(cluster, cli, monkeypatch):
    url = cluster.new_database()
    name = url.rpartition("/")[2]
    cluster.sql(f"CREATE ROLE {name} LOGIN; GRANT CREATE ON DATABASE {name} TO {name}")
    monkeypatch.setenv("UNSWAYED_DATABASE_URL", url.replace("tests@", f"{name}@"))
    finding = database_finding(cli)
    assert finding["status"] == "failed" and "job queues" in finding["detail"]
