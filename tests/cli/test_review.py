import asyncio
import json
import os
import resource
import signal
import socket
import subprocess
import sys
import threading

import pytest

from tests import documents
from tests.proposals.scripts import ballot, panel, seat_of
from tests.servers import environment, eventually
from tests.standins.openai import Refusal
from tests.text.test_files import PICTURE

TEXT = "# Überweisungen 迁移\n\nMove billing to events.\n"
UNSWAYED = [sys.executable, "-m", "unswayed"]


@pytest.fixture
def rfc(tmp_path):
    (tmp_path / "rfc.md").write_text(TEXT)
    return tmp_path / "rfc.md"


def test_the_verdict_comes_first_and_one_command_decides(cli, model, rfc):
    model.script = panel()
    result = cli("review", rfc)
    assert result.exit_code == 4
    parts = ["Escalated", "Findings", "3 approve", "instant_consensus", "opposing case", "4 model"]
    places = [result.stdout.index(part) for part in [*parts, "unswayed decide"]]
    assert places[0] == 0
    assert places == sorted(places)
    assert "Tester has submitted" in result.stderr

    [queued] = json.loads(cli("list", "escalations", "--json").stdout)
    assert queued["title"] == "Überweisungen 迁移"
    assert cli("decide", queued["id"], "approve", "--note", "Checked.").exit_code == 0
    assert cli("show", queued["id"]).stdout.startswith("Approved by owner.")
    assert queued["id"] in cli("list", "proposals").stdout


def test_text_from_a_model_prints_as_written_and_cannot_drive_the_terminal(cli, model, rfc):
    concerns = ["[/bold] :smile: [red]x[/red]", "\x1b[2Jgone"]
    model.script = lambda request: ballot(request, "reject", concerns=concerns)
    result = cli("review", rfc)
    assert result.exit_code == 3
    assert concerns[0] in result.stdout
    assert r"\x1b[2Jgone" in result.stdout


def test_piped_output_is_whole_paragraphs_in_utf_8_whatever_the_code_page(model, rfc):
    concerns = ["It holds only for n ≤ 3, " + "and then it fails " * 5 + "for good.", "没有回滚"]
    model.script = lambda request: ballot(request, "reject", concerns=concerns)
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ended = subprocess.run([*UNSWAYED, "review", rfc], capture_output=True, env=env)
    assert all(concern in ended.stdout.decode() for concern in concerns)
    assert "迁移" in ended.stderr.decode() and b"Move billing" not in ended.stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_windows_file_reads_like_a_clean_one(cli, model, encoding):
    model.script = panel("reject")
    result = cli("review", "-", "--json", input=TEXT.replace("\n", "\r\n").encode(encoding))
    assert json.loads(result.stdout)["description"] == TEXT


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.pdf", documents.pdf(["Move billing."])), ("a.docx", documents.docx(["Move billing."]))],
    ids=["pdf", "docx"],
)
def test_a_document_is_read(cli, model, tmp_path, name, data):
    model.script = panel("reject")
    (tmp_path / name).write_bytes(data)
    assert cli("review", tmp_path / name).exit_code == 3
    assert "Move billing." in model.requests[0].system


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (None, [], "a.pdf"),
        (b" \n", [], "empty"),
        (bytes(range(256)), [], "binary"),
        (documents.drawn_pdf([PICTURE]), [], "scan"),
        (b"x " * 100_001, [], "200,000"),
        (b"Text.", ["--pack", "absent"], "absent"),
        (b"Text.", ["--project", "absent"], "absent"),
        (b"Text.", ["--model", "gpt-4o", "--model", "gpt-4o"], "gpt-4o"),
        (b"Text.", ["--model", "anthropic:a", "--model", "anthropic:b"], "ANTHROPIC_API_KEY"),
        (b"Text.", ["--model", "openai:a"], "at least two"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gives_one_message_and_saves_nothing(cli, tmp_path, data, options, cause):
    file = tmp_path / ("a.pdf" if data is None or data.startswith(b"%PDF") else "a.md")
    if data is not None:
        file.write_bytes(data)
    result = cli("review", file, "--json", *options)
    assert (result.exit_code, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert cause in line
    assert json.loads(cli("list", "proposals", "--json").stdout) == []


def test_a_wrong_key_gives_each_seats_cause_and_never_the_key(cli, model, rfc, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong-key")
    model.script = lambda request: Refusal(401, "Incorrect API key: sk-wrong-key")
    result = cli("review", rfc)
    assert result.exit_code == 1
    assert result.stderr.count("Check OPENAI_API_KEY") == len(model.requests) == 3
    assert "sk-wrong-key" not in result.output


@pytest.mark.parametrize("variable", ["OPENAI_BASE_URL", "UNSWAYED_URL"])
def test_a_dead_server_is_named(cli, rfc, monkeypatch, variable):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(variable, url := f"http://127.0.0.1:{deaf.getsockname()[1]}")
        result = cli("review", rfc)
    assert result.exit_code == 1
    assert url in result.stderr


def test_a_full_disk_gives_one_message_and_saves_nothing(cli, rfc):
    cli("list", "proposals")
    rfc.write_text("Move billing. " * 14_000)
    run = subprocess.run(
        [*UNSWAYED, "review", rfc],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1
    [line] = run.stderr.splitlines()
    assert "disk" in line
    assert json.loads(cli("list", "proposals", "--json").stdout) == []


def test_ctrl_c_loses_nothing_and_says_how_to_go_on(cli, model, rfc):
    release = threading.Event()

    async def script(request):
        while seat_of(request) == "Tester" and not release.is_set():
            await asyncio.sleep(0.05)
        return ballot(request, "reject")

    def two_have_voted():
        result = cli("list", "proposals", "--json")
        assert result.exit_code == 0, result.output
        listed = json.loads(result.stdout)
        return listed and len(listed[0]["rounds"][0]["submitted"]) == 2 and listed[0]["id"]

    model.script = script
    with subprocess.Popen(
        [*UNSWAYED, "review", rfc],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stderr=subprocess.PIPE,
        text=True,
    ) as review:
        id = eventually(two_have_voted)
        review.send_signal(signal.SIGINT)
        said = review.stderr.read()
    release.set()
    assert review.returncode == 130
    assert said.endswith(f"unswayed retry {id}\n")
    assert cli("retry", id).exit_code == 3
    assert len(model.requests) == 4


def test_a_key_that_happens_to_be_set_picks_no_provider(cli, model, rfc, monkeypatch, tmp_path):
    monkeypatch.delenv("UNSWAYED_MODEL")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    run = subprocess.run([*UNSWAYED, "review", rfc], capture_output=True, text=True)
    assert (run.returncode, model.requests) == (1, [])
    assert "SmolLM3-3B will be downloaded" in run.stderr
    assert "UNSWAYED_MODEL" in run.stderr
    assert json.loads(cli("list", "proposals", "--json").stdout) == []


def imported_by(*arguments, env=None):
    command = [sys.executable, "-X", "importtime", "-m", "unswayed", *arguments]
    run = subprocess.run(command, capture_output=True, text=True, check=True, env=env)
    return {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}


def test_help_loads_no_provider_database_or_model_library():
    loaded = imported_by("--help")
    assert "typer" in loaded
    assert not loaded & {"pydantic", "sqlalchemy", "openai", "dbos", "numpy", "fastapi", "httpx2"}


def test_a_list_of_proposals_loads_no_model_work_and_no_other_kinds_service(home):
    loaded = imported_by("list", "proposals", env=environment(home))
    assert "unswayed.proposals.reading" in loaded
    assert not loaded & {"pydantic_ai", "numpy", "unswayed.runs.driver", "unswayed.debates.service"}
