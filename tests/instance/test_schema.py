import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import sqlalchemy as sa

from tests import postgres
from tests.servers import environment
from unswayed.errors import Unavailable
from unswayed.instance import schema
from unswayed.runs import service as runs
from unswayed.runs.tables import calls
from unswayed.store import databases
from unswayed.store.tenant import Tx

NEXT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", {last!r}

def upgrade():
    with op.batch_alter_table("runs") as runs:
        runs.add_column(sa.Column("label", sa.Text))
        runs.alter_column("created_by", nullable=True)
    op.execute("UPDATE head SET last_event = last_event + 1")
    {then}
"""


@pytest.fixture
def stores(home):
    stores = databases.connect(home, postgres.url_for(home))
    yield stores
    stores.close()


def next_release(tmp_path, then="pass"):
    folder = shutil.copytree(schema.TENANT.folder, tmp_path / "revisions")
    (folder / "9000_next.py").write_text(NEXT.format(last=schema.TENANT.revisions[-1], then=then))
    return replace(schema.TENANT, folder=folder)


def layout(database):
    with database.alteration() as connection:
        found = sa.inspect(connection)

        def table(name):
            references = found.get_foreign_keys(name)
            return (
                {
                    column["name"]: (column["type"].compile(connection.dialect), column["nullable"])
                    for column in found.get_columns(name)
                },
                found.get_pk_constraint(name),
                sorted(str(key | {"referred_schema": None}) for key in references),
                sorted(map(str, found.get_indexes(name))),
                sorted(map(str, found.get_unique_constraints(name))),
            )

        names = database.table_names(connection)
        not_ours = ("alembic_version", "search_index")
        return {name: table(name) for name in names if not name.startswith(not_ours)}


def with_a_saved_call(database):
    schema.migrate(database, schema.TENANT)
    with database.transaction() as connection:
        tx = Tx(connection)
        runs.create(tx, "run", "council", by="owner", max_calls=1, max_cost=None)
        blank = {str: "", int: 0, float: 0, object: [], bool: False}
        row = {
            c.name: blank[c.type.python_type] for c in calls.c if not c.nullable and c.name != "at"
        }
        tx.execute(calls.insert(), row | {"run_id": "run", "at": tx.now})
    return database


@pytest.mark.parametrize("shape", [schema.INSTANCE, schema.TENANT], ids=["instance", "tenant"])
def test_the_revisions_lead_to_the_declared_tables(stores, shape):
    declared, revised = stores.of_org("declared"), stores.of_org("revised")
    schema.migrate(declared, shape)
    with revised.alteration() as connection:
        shape.upgrade(connection)

    assert set(layout(declared)) == set(shape.metadata.tables)
    assert layout(revised) == layout(declared), "Run: python -m tests.compatibility.revisions NAME"


def test_those_who_start_together_migrate_once_and_keep_every_row(stores, home, tmp_path):
    database, shape = with_a_saved_call(stores.of_org("old")), next_release(tmp_path)
    together = threading.Barrier(4)

    def start(_):
        own = databases.connect(home, postgres.url_for(home))
        together.wait()
        schema.migrate(own.of_org("old"), shape)
        schema.migrate(own.of_org("new"), schema.TENANT)
        own.close()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(start, range(4)))

    assert "label" in layout(database)["runs"][0]
    with database.snapshot() as connection:
        assert Tx(connection).last_event() == 1
        assert connection.execute(sa.select(calls.c.run_id)).all() == [("run",)]


def test_a_migration_that_fails_changes_nothing(stores, tmp_path):
    database = with_a_saved_call(stores.of_org("old"))
    before = layout(database)

    with pytest.raises(ZeroDivisionError):
        schema.migrate(database, next_release(tmp_path, then="1 / 0"))

    assert layout(database) == before
    schema.migrate(database, schema.TENANT)


@pytest.mark.parametrize("command", [["worker"], ["list", "councils"]], ids=" ".join)
def test_a_store_from_a_newer_release_is_refused_untouched(stores, home, tmp_path, command):
    schema.migrate(stores.of_instance(), schema.INSTANCE)
    database = with_a_saved_call(stores.of_org("default"))
    schema.migrate(database, next_release(tmp_path))
    stores.close()
    before = layout(database), {file: file.read_bytes() for file in home.rglob("*.db")}

    program = [sys.executable, "-m", "unswayed", *command]
    ended = subprocess.run(program, env=environment(home), capture_output=True, text=True)

    assert ended.returncode == 1
    assert "newer release" in ended.stderr and "Traceback" not in ended.stderr
    assert (layout(database), {file: file.read_bytes() for file in home.rglob("*.db")}) == before


def test_tables_that_are_not_ours_are_left_alone(stores):
    database = stores.of_org("taken")
    with database.alteration() as connection:
        connection.exec_driver_sql("CREATE TABLE invoices (id INTEGER)")

    with pytest.raises(Unavailable, match="did not make"):
        schema.migrate(database, schema.TENANT)
    assert list(layout(database)) == ["invoices"]


def test_a_store_that_is_new_or_current_needs_no_alembic(home):
    program = """
import sys, unswayed.client
for _ in range(2):
    with unswayed.client.Client() as client:
        client.list_projects()
assert "alembic" not in sys.modules and "dbos" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], env=environment(home), check=True)
