import io
import json

import pytest
from pypdf import PdfWriter
from rich.console import Console

from tests import documents
from tests.councils import scripts
from tests.councils.scripts import DISSENT, SYNTHESIS, playing
from tests.standins.openai import Refusal
from tests.text.test_files import PICTURE
from unswayed.cli import printing


@pytest.fixture(autouse=True)
def scripted(model):
    model.script = scripts.council


def locked_pdf():
    writer, file = PdfWriter(io.BytesIO(documents.pdf(["A secret."]))), io.BytesIO()
    writer.encrypt("password")
    writer.write(file)
    return file.getvalue()


def test_the_result_goes_to_stdout_and_progress_to_stderr(cli, model):
    model.script = playing(ranking=lambda request: scripts.ranking(request, DISSENT))
    result = cli("council", "Which queue?", "--strategy", "risk_averse")
    assert result.exit_code == 0
    for part in (SYNTHESIS, "Risk-Averse", f"Sceptic: {DISSENT}", "100%", "9 model calls"):
        assert part in result.stdout
    assert "3/3 The chair writes." in result.stderr
    assert "3/3" not in result.stdout


def test_a_terminal_wraps_the_synthesis_and_loses_none_of_it(cli, model, monkeypatch):
    wide = "x" * 90
    said = f"**Use** List<T> at 3*400 + 2*150.\n\n| a | b |\n|---|---|\n| {wide} | c |"
    model.script = playing(synthesis=lambda request: said)
    monkeypatch.setattr(printing, "out", Console(force_terminal=True, color_system=None, width=60))
    shown = cli("council", "Which?").stdout.partition("The whole record")[0]
    assert "Use List<T> at 3*400 + 2*150." in shown and shown.count("x") >= len(wide)
    assert max(map(len, shown.splitlines())) <= 60


def test_a_label_in_a_dissent_is_explained(cli, model):
    model.script = playing(ranking=lambda request: scripts.ranking(request, "Answer B errs."))
    assert cli("council", "Which?").stdout.count("(Answer B is by ") == 4


def test_a_pack_file_a_follow_up_and_a_new_synthesis(cli, tmp_path):
    pack = tmp_path / "ours.yaml"
    pack.write_text("personas: [sceptic, {name: No, brief: Refuse.}]\nstrategy: creative")
    first = json.loads(cli("council", "-", "--pack", pack, "--json", input="Which?").stdout)
    assert [member["name"] for member in first["members"]] == ["Sceptic", "No"]
    assert (first["question"], first["strategy"]) == ("Which?", "creative")
    second = json.loads(cli("council", "Why?", "--follows", first["id"], "--json").stdout)
    assert second["members"] == first["members"]
    assert "Synthesis (Decisive" in cli("synthesise", first["id"], "--strategy", "decisive").stdout


def test_one_answer_is_not_titled_as_a_synthesis(cli, model):
    model.script = lambda request: "List<T> [red]\x1b[2J" if request.model == "a" else Refusal(401)
    result = cli("council", "Which?", "--model", "openai:a", "--model", "openai:b")
    assert "Sceptic (openai:b) did not answer." in result.stdout.partition("The opinion")[0]
    assert "The opinion of Pragmatist\n\nList<T> [red]\\x1b[2J" in result.stdout
    assert "Synthesis" not in result.stdout
    assert "1 of 2 members answered, on 1 distinct model" in result.stdout


def test_a_failed_council_exits_1_and_says_how_to_go_on(cli, model):
    model.script = lambda request: Refusal(401)
    result = cli("council", "Which?", "--json")
    assert result.exit_code == 1
    assert f"unswayed retry {json.loads(result.stdout)['id']}" in result.stderr


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (locked_pdf, "locked"),
        (lambda: documents.drawn_pdf([PICTURE]), "scan"),
        (lambda: documents.pdf(["Some text."])[:200], "damaged"),
        (lambda: documents.drawn_pdf([b" " * 50_000_000]), "too large"),
    ],
)
def test_a_bad_attachment_says_what_it_is_before_any_call(cli, model, tmp_path, make, cause):
    (tmp_path / "memo.pdf").write_bytes(make())
    result = cli("council", "Which?", "--file", tmp_path / "memo.pdf")
    assert (result.exit_code, model.requests) == (1, [])
    assert "memo.pdf" in result.stderr and cause in result.stderr
