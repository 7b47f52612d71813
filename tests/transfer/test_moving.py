import gzip
import hashlib
import json
import random
import stat
import tracemalloc
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import sqlalchemy as sa
from typer.testing import CliRunner

from tests import postgres
from tests.compatibility import sample
from tests.councils.scripts import SYNTHESIS, stage
from tests.faults.forks import Server
from tests.instance.test_schema import next_release
from tests.servers import Member, environment, eventually
from tests.standins.hooks import Hook
from unswayed.attachments.tables import files
from unswayed.cli import app
from unswayed.instance.schema import TENANT
from unswayed.transfer.archive import Reader
from unswayed.transfer.staging import staged


def unswayed(env, *arguments, status=0, input=None):
    ended = CliRunner().invoke(app, list(map(str, arguments)), input, env, catch_exceptions=False)
    assert ended.exit_code == status, ended.output
    return ended


@dataclass
class Source:
    env: dict
    keys: dict
    file: Path
    readings: dict
    hook: Hook

    @property
    def lines(self):
        return self.file.read_text().splitlines()


@pytest.fixture(scope="module")
def source(shared_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    env = environment(folder / "home", shared_model, UNSWAYED_WEBHOOK_HOSTS="127.0.0.1")
    with Hook() as hook:
        with Server(env) as server:
            keys = sample.fill(server, shared_model, hook)
        unswayed(env, "export", folder / "org.jsonl")
        yield Source(env, keys, folder / "org.jsonl", sample.readings(env, keys), hook)


@pytest.fixture
def target(home, model):
    """A new instance."""
    with sample.opened(env := environment(home, model, UNSWAYED_WEBHOOK_HOSTS="127.0.0.1")):
        return env


def rows(env, *options):
    return unswayed(env, "export", "-", *options).stdout.splitlines()[1:-1]


def signed(lines):
    """As the manual says that the last line is made."""
    digest = hashlib.sha256("".join(lines).encode()).hexdigest()
    return [*lines, json.dumps({"rows": len(lines) - 1, "sha256": digest})]


def test_the_sample_has_a_row_in_every_table(source):
    found = {json.loads(line)["table"] for line in source.lines[1:-1]}
    assert found == {*TENANT.metadata.tables, "keys"}
    assert signed(source.lines[:-1])[-1].replace(" ", "") == source.lines[-1]
    assert stat.S_IMODE(source.file.stat().st_mode) == 0o600


def test_every_resource_reads_the_same_on_postgresql_and_back(source, cluster, tmp_path):
    there = environment(tmp_path / "there", UNSWAYED_DATABASE_URL=cluster.new_database())
    back = environment(tmp_path / "back", UNSWAYED_DATABASE_URL="")

    unswayed(there, "import", source.file)
    unswayed(back, "import", "-", input=unswayed(there, "export", "-").stdout)

    assert sample.readings(there, source.keys) == source.readings
    assert sample.readings(back, source.keys) == source.readings
    assert rows(back) == rows(there)
    with sample.opened(back) as instance:
        assert sample.identify(instance, source.keys["Root"]).org.monthly_budget == 12.5


def test_live_work_goes_on_in_a_running_server(source, target, model, tmp_path):
    soon = (datetime.now(UTC) + timedelta(seconds=1)).isoformat()
    lines = [line.replace("2120-01-01T00:00:00Z", soon) for line in source.lines[:-1]]
    (file := tmp_path / "org.jsonl").write_text("\n".join(signed(lines)))
    model.script, source.hook.answer = sample.everyone, 204
    # The organisation has a budget, which takes no model of unknown price.
    free = {"UNSWAYED_ENDPOINTS": json.dumps({"own": {"url": model.url, "free": True}})}

    with Server(target | free) as server:
        imported = json.loads(unswayed(target, "import", file, "--json").stdout)
        root = Member(server.url, {"id": "", "name": "", "key": source.keys["Root"]})
        council = root.ok("GET", "/api/councils")[0]["id"]
        other = Member(server.url, {"id": "", "name": "", "key": source.keys["Payments"]})
        assert other.ok("GET", "/api/councils") == [], "What was private is restored as private."

        assert (imported["jobs"], imported["rows"]) == (6, len(lines) - 1)
        assert root.settled(council)["status"] == "finished"
        assert root.ok("GET", f"/api/councils/{council}")["synthesis"] == SYNTHESIS
        assert [stage(request) for request in model.requests] == ["synthesis"]
        eventually(lambda: len(root.ok("GET", "/api/escalations")) == 3)
        eventually(lambda: [sent.status for sent in source.hook.requests].count(204) == 3)


def test_a_later_release_migrates_the_rows_of_a_file(source, tmp_path):
    [head] = [json.loads(line)["row"] for line in source.lines if '"table":"head"' in line]

    with source.file.open() as file, staged(Reader(file), next_release(tmp_path)) as tx:
        assert tx.last_event() == head["last_event"] + 1
        assert set(tx.execute(sa.text("SELECT label FROM runs"))) == {(None,)}
        assert tx.execute(sa.text("SELECT count(*) FROM calls")).scalar()


def test_an_organisation_in_use_is_never_overwritten(source, target):
    unswayed(target, "agent", "add", "Auditor", "--kind", "person")
    before = rows(target)

    assert "--org" in unswayed(target, "import", source.file, status=1).stderr
    assert rows(target) == before


def test_a_copy_under_another_id_leaves_the_keys_with_the_first(source, target):
    unswayed(target, "import", source.file, "--org", "first")
    told = unswayed(target, "import", source.file, "--org", "second", "--keep-access").stderr

    assert "new keys" in told and "every organisation" in told
    with sample.opened(target) as instance:
        assert sample.identify(instance, source.keys["Payments"]).org.id == "first"
    assert "lowercase" in unswayed(target, "import", source.file, "--org", "../up", status=1).stderr


def _with_header(lines, **changes):
    return signed([json.dumps(json.loads(lines[0]) | changes), *lines[1:-1]])


def _text(lines):
    return "\n".join(lines).encode()


DAMAGE = {
    "empty": (lambda lines: b"", "does not start as"),
    "another file": (lambda lines: b"# Notes\n", "does not start as"),
    "packed": (lambda lines: gzip.compress(_text(lines)), "packed"),
    "utf-16": (lambda lines: "\n".join(lines).encode("utf-16"), "not UTF-8"),
    "cut in the header": (lambda lines: _text(lines)[:60], "line 1 "),
    "cut in a line": (lambda lines: _text(lines[:9])[:-5], "line 9 "),
    "cut after a line": (lambda lines: _text(lines[:-1]), "cut off"),
    "a lost line": (lambda lines: _text(lines[:9] + lines[10:]), "checksum"),
    "a line twice": (lambda lines: _text(lines[:9] + lines[8:]), "line 10 "),
    "a changed vote": (lambda lines: _text(lines).replace(b'"reject"', b'"approve"'), "checksum"),
    "two files in one": (lambda lines: _text(lines * 2), "does not belong"),
    "a newer format": (lambda lines: _text(_with_header(lines, version=2)), "newer release"),
    "newer tables": (lambda lines: _text(_with_header(lines, revision="9000")), "newer release"),
    "a lost parent": (
        lambda lines: _text(signed([line for line in lines[:-1] if '"runs"' not in line])),
        "refers to one that is missing",
    ),
}


@pytest.mark.parametrize(("damage", "cause"), DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_file_changes_nothing_and_says_why(source, target, home, damage, cause):
    before = rows(target)
    told = unswayed(target, "import", "-", "--org", "new", input=damage(source.lines), status=1)

    assert cause in told.stderr and "Nothing was imported" in told.stderr
    assert rows(target) == before
    assert "no organisation" in unswayed(target, "export", "-", "--org", "new", status=1).stderr
    assert not (home / "orgs" / "new").exists()
    if url := postgres.url_for(home):
        schemas = postgres.Cluster.in_use.sql("SELECT nspname FROM pg_namespace", url)
        assert ("org_new",) not in schemas


@pytest.mark.parametrize("seed", range(6))
def test_no_changed_byte_gets_through(source, target, seed):
    data, chance = bytearray(source.file.read_bytes().strip()), random.Random(seed)
    data[chance.randrange(len(data) - 100)] ^= 1 << chance.randrange(8)

    assert "Nothing was" in unswayed(target, "import", "-", input=bytes(data), status=1).stderr


def test_a_file_saved_on_windows_reads_the_same(source, target, tmp_path):
    (file := tmp_path / "org.jsonl").write_text("\r\n".join([*source.lines, "", ""]), "utf-8-sig")
    unswayed(target, "import", file)

    assert sample.readings(target, source.keys) == source.readings


def test_a_failed_export_keeps_the_last_one(target, tmp_path):
    (file := tmp_path / "backups" / "org.jsonl").parent.mkdir()
    file.write_text("yesterday's")

    unswayed(target, "export", file, "--org", "absent", status=1)

    assert [found.read_text() for found in file.parent.iterdir()] == ["yesterday's"]
    assert "Cannot write" in unswayed(target, "export", file / "deeper", status=1).stderr
    assert "Cannot read" in unswayed(target, "import", tmp_path / "absent", status=1).stderr


def test_no_key_stands_for_the_data_folder(target, tmp_path):
    told = unswayed(target | {"UNSWAYED_KEY": "uns_x"}, "export", tmp_path / "org", status=1)
    assert "holder of the data folder" in told.stderr


def test_an_organisation_is_never_in_memory_whole(target, tmp_path):
    with sample.opened(target) as instance, instance.tenant("default").write() as tx:
        row = {"name": "notes.md", "characters": 0, "created_at": tx.now, "text": "x" * 50_000}
        tx.execute(files.insert(), [row | {"id": str(id)} for id in range(800)])

    tracemalloc.start()
    try:
        unswayed(target, "export", tmp_path / "org")
        unswayed(target, "import", tmp_path / "org", "--org", "copy")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    assert peak < (tmp_path / "org").stat().st_size / 2
