import json
import socket
import sys

import pytest

from tests.runs.test_tool_servers import WIKI
from tests.servers import MODEL
from tests.standins.openai import Answer, Refusal
from unswayed.client import Client
from unswayed.text import embeddings


def healthy(request):
    return {"vote": "approve"} if request.schema else "ready"


@pytest.fixture
def doctor(cli, model):
    model.script = healthy

    def run(*arguments):
        result = cli("doctor", "--json", *arguments)
        faults = [one for one in json.loads(result.stdout) if one["status"] != "ok"]
        assert result.exit_code == any(one["status"] == "failed" for one in faults)
        assert all(one["remedy"] for one in faults)
        return {one["check"]: f"{one['status']} {one['detail']} {one['remedy']}" for one in faults}

    return run


def test_healthy_set_up_passes_each_check(cli, model):
    model.script = healthy

    result = cli("doctor")

    checks = ["data folder", "database", "system files", MODEL, "structured output", "window"]
    assert result.exit_code == 0
    lines = [line for line in result.stdout.splitlines() if " setting " not in line]
    for line, check in zip(lines, checks, strict=True):
        assert line.startswith("ok") and check in line


def test_each_setting_is_shown_with_its_source_and_no_secret(cli, model, config, monkeypatch):
    model.script = healthy
    config.write_text('models = ["openai:filed"]\nfast_model = "openai:fast"')
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    monkeypatch.setenv("UNSWAYED_PUBLIC_URL", "https://me:secret@decide.invalid/secret")
    with Client() as client:
        client.change_org("default", default_models=["openai:own"])

    printed = cli("doctor", "--json").stdout

    shown = {one["check"]: one["detail"] for one in json.loads(printed)}
    assert shown["setting models"] == f"{MODEL} (from UNSWAYED_MODEL)"
    assert shown["setting fast_model"] == f"openai:fast (from {config})"
    assert shown["setting models of the organisation default"] == "openai:own (its own panel)"
    assert "OPENAI_API_KEY" in shown["setting openai"] and "secret" not in printed
    assert {request.model for request in model.requests} == {"scripted", "fast", "own"}


def test_wrong_key_names_its_variable(doctor, model):
    model.script = lambda request: Refusal(401, "Incorrect API key.")

    assert "OPENAI_API_KEY" in doctor()[MODEL]


def test_model_that_is_down_names_its_variable(doctor, monkeypatch):
    monkeypatch.setattr("unswayed.models.client.WAITS", ())
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")

        assert "OPENAI_BASE_URL" in doctor()[MODEL]


def test_model_that_ignores_a_schema_fails(doctor, model):
    model.script = lambda request: "ready"

    assert list(doctor()) == [f"{MODEL}, structured output"]


def test_window_that_cuts_silently_is_found(doctor, model):
    model.script = lambda r: healthy(r) if r.schema else Answer("ready", input_tokens=2048)

    assert "2,048 tokens" in doctor()[f"{MODEL}, window"]


def test_models_of_the_fast_setting_and_of_packs_are_tried_too(doctor, model, home, monkeypatch):
    monkeypatch.setenv("UNSWAYED_FAST_MODEL", "openai:fast")
    home.mkdir(mode=0o700)
    (packs := home / "defaults" / "packs").mkdir(parents=True)
    (packs / "a.yaml").write_text("display_name: A\npersonas: [tester, analyst]\nchair: openai:big")

    assert doctor() == {}
    assert {request.model for request in model.requests} == {"scripted", "fast", "big"}


def test_embedded_model_is_not_downloaded(doctor):
    assert doctor("--model", "local:nobody/absent")["local:nobody/absent"].startswith("warning")


def test_system_file_that_does_not_parse_is_named(doctor, home):
    (packs := home / "defaults" / "packs").mkdir(parents=True)
    (packs / "broken.yaml").write_text("personas: [")

    assert "broken.yaml" in doctor()["system files"]


def test_damaged_database_does_not_stop_the_other_checks(doctor, model, home):
    home.mkdir(mode=0o700)
    (home / "instance.db").write_text("Not a database. " * 100)

    assert list(doctor()) == ["database"] and model.requests


def test_data_folder_that_is_a_file_fails(doctor, home):
    home.touch()

    assert "UNSWAYED_HOME" in doctor()["data folder"]


def test_python_without_onnxruntime_is_named_and_embeds_nothing(doctor, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(embeddings, "_loader", embeddings._Loader())

    assert doctor()["text model"].startswith("warning")
    assert embeddings.embed(["a"]) is None


def test_bad_setting_is_a_finding(doctor, monkeypatch):
    monkeypatch.setenv("UNSWAYED_MODEL_TIMEOUT", "soon")

    assert "UNSWAYED_MODEL_TIMEOUT" in doctor()["settings"]


def test_with_a_url_it_checks_the_server_and_the_key(doctor, org, monkeypatch):
    monkeypatch.setenv("UNSWAYED_URL", org.server.url)
    assert list(doctor()) == ["key"]

    monkeypatch.setenv("UNSWAYED_KEY", org.admin.key)
    assert doctor() == {}


def test_each_tool_server_is_tried_and_one_that_cannot_serve_is_named(cli, model, config):
    model.script = healthy
    config.write_text(f'{WIKI}[tools.web]\ncommand = ["/nowhere/web"]\noffer = ["search"]')

    result = cli("doctor", "--json")

    found = {one["check"]: one for one in json.loads(result.stdout)}
    assert (found["tools.wiki"]["status"], result.exit_code) == ("ok", 1)
    assert "[tools.web] could not be started" in found["tools.web"]["detail"]
