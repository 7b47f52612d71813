"""A backup replaces only its own, restores all that was edited, and revives no access."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

from tests import postgres
from tests.compatibility import sample
from tests.faults import forks
from tests.servers import environment, eventually
from tests.transfer.test_moving import signed, unswayed
from unswayed import Client, errors
from unswayed.orgs import service as orgs

PACK = "# In-house only.\npersonas:\n  - {name: Counsel, brief: Ask why., model: 'openai:ours'}\n"


@contextmanager
def client_of(env, key=None):
    with patch.dict(os.environ, env, clear=True), Client(key=key) as client:
        yield client


def put(env, name, text):
    path = Path(env["UNSWAYED_HOME"], "defaults", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture
def here(home, model):
    with sample.opened(env := environment(home, model)):
        return env


@pytest.fixture
def there(tmp_path, model):
    yield environment(tmp_path / "there", model)
    postgres.drop_for(tmp_path / "there")


@pytest.fixture
def backup(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups" / "org.jsonl"


def test_export_makes_no_instance(here, there, backup, tmp_path):
    unswayed(here, "export", backup)
    before = backup.read_bytes()

    for file in (backup, "-", tmp_path / "new.jsonl"):
        assert "no Unswayed data" in unswayed(there, "export", file, status=1).stderr

    assert backup.read_bytes() == before and not (tmp_path / "there").exists()


def test_export_replaces_only_that_organisations_own_export(here, there, backup):
    unswayed(here, "org", "add", "legal")
    unswayed(there, "list", "agents")
    backup.touch()
    unswayed(here, "export", backup)
    unswayed(here, "agent", "add", "Ana", "--kind", "person")
    unswayed(here, "export", backup)
    assert b'"Ana"' in (before := backup.read_bytes())

    assert "left as it is" in unswayed(here, "export", backup, "--org", "legal", status=1).stderr
    assert "left as it is" in unswayed(there, "export", backup, status=1).stderr
    assert backup.read_bytes() == before

    unswayed(there, "import", backup)
    unswayed(there, "export", backup)


@pytest.mark.parametrize("data", [b"# RFC\n", b"\n", b"%PDF-\xff\xfe", b'{"a": 1}\n', b"[" * 9999])
def test_export_replaces_no_other_file(here, backup, data):
    backup.write_bytes(data)
    (link := backup.with_name("latest")).symlink_to(backup)
    for file in (backup, link):
        assert "left as it is" in unswayed(here, "export", file, status=1).stderr
    assert backup.read_bytes() == data and len(list(backup.parent.iterdir())) == 2


@pytest.mark.parametrize("who", ["Root", "owner"])
def test_an_import_into_an_instance_in_use_brings_no_key_and_no_instance_admin(here, backup, who):
    with client_of(here) as owner:
        id = who if who == "owner" else owner.add_agent(who, "person", instance_admin=True).id
        revoked = owner.renew_key(id).key
        unswayed(here, "export", backup)
        owner.renew_key(id)

        told = unswayed(here, "import", backup, "--org", "restored").stderr

        assert "no key" in told and who in told
        assert not any(agent.instance_admin for agent in owner.list_agents(org="restored"))
        new = owner.renew_key(id, org="restored").key
    with client_of(here, revoked) as dead, pytest.raises(errors.Unauthorized):
        dead.me()
    with client_of(here, new) as admin, pytest.raises(errors.Forbidden):
        admin.add_agent("Mole", "person", role="admin", org="default")


def test_the_owner_stays_an_instance_admin_when_default_comes_last(here, there, backup):
    with client_of(here) as owner:
        owner.add_agent("Root", "person", instance_admin=True)
    unswayed(here, "export", backup)
    with client_of(there) as owner:
        owner.add_org("legal")
        owner.add_agent("Counsel", "person", org="legal")
        unswayed(there, "import", backup)
        assert [agent.name for agent in owner.list_agents() if agent.instance_admin] == ["owner"]


def test_an_import_revives_no_link_of_the_owners(here, there, backup):
    with client_of(here) as owner:
        token = owner.invite("owner").url.partition("token=")[2]
    unswayed(here, "export", backup)
    unswayed(there, "import", backup)
    with sample.opened(there) as instance, pytest.raises(errors.Unauthorized):
        sample.identify(instance, token, "link")


@pytest.mark.parametrize("limits", [[], ["--budget", 900, "--allow", "openai:theirs"]])
def test_limits_that_were_set_here_stay(here, there, backup, limits):
    unswayed(here, "org", "add", "legal", *limits)
    unswayed(here, "export", backup, "--org", "legal")
    unswayed(there, "org", "add", "legal", "--budget", 5, "--allow", "openai:ours")
    told = unswayed(there, "import", backup).stderr
    with sample.opened(there) as instance:
        org = orgs.find(instance, "legal")
    assert (org.allowed_models, org.monthly_budget) == (["openai:ours"], 5)
    assert ("900" in told) == bool(limits)


def test_the_default_panel_travels(here, there, backup):
    unswayed(here, "org", "add", "legal", "--model", "ollama:a", "--model", "ollama:b")
    unswayed(here, "export", backup, "--org", "legal")
    unswayed(there, "import", backup)
    with sample.opened(there) as instance:
        assert orgs.find(instance, "legal").default_models == ["ollama:a", "ollama:b"]


@pytest.fixture
def edited(here, backup):
    with client_of(here) as owner:
        owner.update_strategy("balanced", prompt_content="Edited: é 风险.")
        owner.update_persona("sceptic", model="openai:ours")
    put(here, "packs/review.yml", PACK)
    put(here, "packs/debate.yaml", "personas: a: b")
    unswayed(here, "export", backup)
    return backup


def test_system_entries_are_restored_as_files_in_a_new_instance(edited, there, tmp_path):
    unswayed(there, "import", edited)
    with client_of(there) as owner:
        balanced = owner.get_strategy("balanced")
        assert (balanced.prompt_content, balanced.is_overlaid) == ("Edited: é 风险.", True)
        assert owner.get_persona("sceptic").model == "openai:ours"
        with pytest.raises(errors.Invalid, match="line 1"):
            owner.start_debate("Gold")
    assert (tmp_path / "there/defaults/packs/review.yml").read_text() == PACK


def test_system_entries_change_no_other_organisation(edited, there):
    with client_of(there) as owner:
        owner.add_agent("Ana", "person")
        told = unswayed(there, "import", edited, "--org", "guest").stderr
        assert not owner.get_strategy("balanced").is_overlaid
        key = owner.add_agent("Guest", "person", org="guest").key
    with client_of(there, key) as guest:
        assert guest.get_strategy("balanced").prompt_content == "Edited: é 风险."
        assert guest.get_pack("review").personas[0].model == "openai:ours"
    assert "'debate' is broken" in told


def test_an_import_replaces_no_system_file(edited, there):
    ours = put(there, "consensus/balanced.md", "Written here.")
    put(there, "packs/review.yaml", PACK)
    unswayed(there, "import", edited)
    with client_of(there) as owner:
        assert owner.get_strategy("balanced").prompt_content == "Edited: é 风险."
        assert owner.get_pack("review").source == "system"
    assert ours.read_text() == "Written here."


def test_an_import_that_fails_leaves_no_system_file(edited, there, tmp_path):
    row = {"table": "system_files", "row": {"path": "packs/zz/../../../up.yaml", "text": PACK}}
    edited.write_text("\n".join(signed([*edited.read_text().splitlines()[:-1], json.dumps(row)])))

    assert "Nothing was imported" in unswayed(there, "import", edited, status=1).stderr
    assert not [*tmp_path.glob("there/**/*.md"), *tmp_path.glob("**/up.yaml")]


def test_a_system_file_that_cannot_be_exported_is_named(here, backup):
    put(here, "consensus/old.md", "").write_bytes(b"caf\xe9")
    assert "old.md is not UTF-8" in unswayed(here, "export", backup).stderr


def _slow_disk():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # Under `nohup`, the tests inherit it as ignored.
    os.fsync = lambda _: time.sleep(60)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_partial_export(here, backup, number):
    command = forks.Worker(here, _slow_disk)
    command.arguments = ("export", str(backup))
    command.process = command.spawn()
    eventually(lambda: any(file.stat().st_size for file in backup.parent.iterdir()))

    assert command.stop(number) == 128 + number
    assert not list(backup.parent.iterdir())


def test_sigterm_leaves_no_partial_import(here, there, tmp_path):
    header = unswayed(here, "export", "-").stdout.splitlines()[0]
    (scratch := tmp_path / "scratch").mkdir()
    command, env = [sys.executable, "-m", "unswayed", "import", "-"], there | {"TMPDIR": scratch}
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, text=True) as process:
        print(header, file=process.stdin, flush=True)
        eventually(lambda: list(scratch.glob("*/*.db")))
        process.terminate()
        process.wait(60)
    assert not list(scratch.iterdir())
