"""What is deleted is gone from SQLite's files, while the server still runs."""

import sqlite3
import uuid
from contextlib import closing
from pathlib import Path

import pytest

from tests.compatibility import sample
from tests.debates import scripts as debates
from tests.servers import eventually


@pytest.fixture
def secret():
    return f"Project-{uuid.uuid4().hex}"


def folder(org):
    return Path(org.server.env["UNSWAYED_HOME"]) / "orgs" / org.id


def holders(org, text):
    return [file.name for file in folder(org).iterdir() if text.encode() in file.read_bytes()]


@pytest.mark.parametrize("kind", ["councils", "debates", "config/strategies"])
def test_deleted_text_is_gone_from_the_disk(org, model, secret, kind):
    model.script = sample.everyone
    body = {
        "councils": {"question": f"Should we sell {secret}?"},
        "debates": {"topic": f"Sell {secret}", "personas": debates.PERSONAS, **debates.LIVELY},
        "config/strategies": {"display_name": "Ours", "prompt_content": secret},
    }[kind]
    id = org.admin.ok("POST", f"/api/{kind}", **body)["id"]
    if "/" not in kind:
        org.admin.settled(id)
    assert holders(org, secret)

    org.admin.ok("DELETE", f"/api/{kind}/{id}")

    assert holders(org, secret) == []


def test_a_long_read_delays_that_and_blocks_no_writer(org, secret):
    org.admin.ok("POST", "/api/config/strategies", display_name="Ours", prompt_content=secret)
    with closing(sqlite3.connect(folder(org) / "tenant.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM head").fetchall()
        org.admin.ok("DELETE", "/api/config/strategies/ours")
        org.add("Ana")
        assert reader.execute("SELECT prompt_content FROM consensus_strategies").fetchone()
    eventually(lambda: not holders(org, secret), 10)
