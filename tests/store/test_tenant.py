import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sqlalchemy as sa

from unswayed.errors import Invalid, Unavailable
from unswayed.orgs import spend
from unswayed.orgs.tables import projects
from unswayed.store import databases, postgres, sqlite
from unswayed.store.jobs import Job
from unswayed.store.paging import Paging


def add_project(tx, id):
    tx.execute(
        projects.insert().values(id=id, name=id, folded_name=id, policy={}, created_at=tx.now)
    )
    tx.emit("project.added", id)
    tx.later(Job("deliver", id))
    return id


def log(tenant):
    with tenant.read() as tx:
        return [(event.id, event.subject) for event in tx.events_after(0, None, 1000)]


@pytest.mark.anyio
async def test_changes_that_share_a_commit_fail_alone(tenant, jobs):
    def refused(tx):
        add_project(tx, "refused")
        raise Invalid("No.")

    changes = [
        lambda tx: add_project(tx, "first"),
        refused,
        lambda tx: add_project(tx, "first"),
        lambda tx: next(iter([])),
        lambda tx: add_project(tx, "refused"),
    ]
    results = await asyncio.gather(*map(tenant.writing, changes), return_exceptions=True)

    assert [type(r) for r in results] == [str, Invalid, sa.exc.IntegrityError, RuntimeError, str]
    assert log(tenant) == [(1, "first"), (2, "refused")]
    assert jobs.enqueued == jobs.started == ["first", "refused"]


@pytest.mark.anyio
async def test_no_change_is_acknowledged_unless_its_jobs_are_queued(tenant, jobs):
    def full(org, job):
        raise Unavailable("The disk is full.")

    jobs.enqueue = full
    changes = [lambda tx: tx.emit("noted", "first"), lambda tx: add_project(tx, "second")]
    results = await asyncio.gather(*map(tenant.writing, changes), return_exceptions=True)

    assert [type(result) for result in results] == [Unavailable, Unavailable]
    assert log(tenant) == jobs.started == []


@pytest.mark.anyio
async def test_a_cancelled_writer_takes_no_other_with_it(tenant):
    begun, go_on = threading.Event(), threading.Event()

    def slow(tx):
        begun.set()
        go_on.wait()

    first = asyncio.create_task(tenant.writing(slow))
    await asyncio.to_thread(begun.wait)
    second, third = (
        asyncio.create_task(tenant.writing(lambda tx, id=id: add_project(tx, id))) for id in "ab"
    )
    await asyncio.sleep(0)
    first.cancel()
    second.cancel()
    go_on.set()

    assert await third == "b"
    assert log(tenant) == [(1, "b")]


def test_writers_in_several_processes_take_turns(open_tenant):
    def count(tenant):
        for _ in range(15):
            with tenant.write() as tx:
                tx.emit("counted", str(spend.this_month(tx)))
                spend.add(tx, 1)

    tenants = [open_tenant() for _ in range(4)]
    with ThreadPoolExecutor() as threads:
        list(threads.map(count, tenants))

    assert log(tenants[0]) == [(number + 1, f"{number}.0") for number in range(60)]


def test_a_read_sees_one_moment_and_the_next_read_a_later_one(tenant, open_tenant):
    other = open_tenant()
    with other.write() as tx:
        for id in "abc":
            add_project(tx, id)
    with tenant.read() as tx:
        half_read = tx.execute(sa.select(projects))
        half_read.fetchone()
        with other.write() as writing:
            add_project(writing, "d")
        assert tx.last_event() == 3

    with tenant.read() as tx:
        assert tx.last_event() == 4


def test_keys_sort_and_text_folds_alike_on_both_databases(tenant):
    ids = ["a-z", "a_b", "ab", "Zebra", "Été"]
    with tenant.write() as tx:
        for id in ids:
            add_project(tx, id)
        in_order = Paging().of(sa.select(projects.c.id), projects.c.id, newest_first=False)
        search = sa.select(projects.c.id).where(projects.c.name.icontains("éTÉ"))

        assert tx.execute(in_order).scalars().all() == sorted([*ids, "default"])
        assert tx.execute(search).scalars().all() == ["Été"]


def test_open_files_do_not_grow_with_the_organisations(open_tenant, monkeypatch):
    monkeypatch.setattr(sqlite, "IDLE_CONNECTIONS", 2)

    def open_after(orgs):
        for number in orgs:
            tenants.append(open_tenant(f"org-{number}", same_process=True))
        for tenant in tenants:
            with tenant.write() as tx:
                tx.emit("noted", tenant.org)
        return len(list(Path("/dev/fd").iterdir()))

    tenants = []
    few = open_after(range(3))

    assert open_after(range(3, 12)) <= few
    assert log(tenants[0]) == [(1, "org-0"), (2, "org-0")]


def test_connections_do_not_grow_with_the_organisations(open_tenant, cluster, monkeypatch):
    monkeypatch.setattr(postgres, "ORG_CONNECTIONS", 2)
    url = cluster.empty_database()
    tenants = [open_tenant(f"org-{number}", url=url, same_process=True) for number in range(6)]

    def note(tenant):
        with tenant.write() as tx:
            tx.emit("noted", tenant.org)
            time.sleep(0.02)

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(note, tenants))

    others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
    assert len(cluster.sql(f"{others} AND backend_type = 'client backend'", url)) - 1 == 2
    assert [log(tenant) for tenant in tenants] == [[(1, tenant.org)] for tenant in tenants]


def test_postgresql_takes_the_lock_from_a_frozen_writer(open_tenant, cluster, monkeypatch):
    monkeypatch.setattr(postgres, "FROZEN_SECONDS", 1)
    url = cluster.empty_database()
    frozen, other = open_tenant(url=url), open_tenant(url=url)

    with pytest.raises(Unavailable), frozen.write() as late:
        add_project(late, "late")
        with other.write(slowly=True) as tx:
            time.sleep(1.2)
            add_project(tx, "patient")

    assert log(frozen) == [(1, "patient")]


@pytest.mark.parametrize(
    "url",
    [
        "mysql://app:SECRET@127.0.0.1/db",
        "host=127.0.0.1 password=SECRET",
        "postgresql://app:SECRET@127.0.0.1:port/db",
        "postgresql://app:SECRET@SECRET@127.0.0.1/db",
    ],
)
def test_a_bad_url_is_named_without_its_password(home, url):
    with pytest.raises(Invalid, match="UNSWAYED_DATABASE_URL") as refused:
        databases.connect(home, url)
    assert "SECRET" not in str(refused.value)


def test_a_database_that_cannot_be_used_says_why(open_tenant, cluster):
    with pytest.raises(Unavailable, match='"absent" does not exist'):
        open_tenant(url=cluster.url("absent"))

    cluster.sql("CREATE ROLE guest LOGIN")
    with pytest.raises(Unavailable, match="Grant CREATE"):
        open_tenant(url=cluster.empty_database().replace("tests@", "guest@"))
