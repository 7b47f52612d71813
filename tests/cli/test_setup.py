import json
import os
import tomllib
from contextlib import ExitStack
from pathlib import Path

import platformdirs
import pytest

from tests.compatibility.sample import everyone
from tests.standins import lists
from tests.standins.openai import Refusal
from unswayed.client import Client
from unswayed.models import listing

THREE = ["openai:gpt-x", "anthropic:claude-x", "google:gemini-x"]
SAVE = ("setup", "--model", "openai:a", "--yes")


def willing(request):
    return {"vote": "approve"} if request.fields == {"vote"} else everyone(request)


@pytest.fixture(autouse=True)
def path(model, tmp_path, monkeypatch):
    """Where the user's file goes, in an empty home folder. No program is on `PATH`."""
    model.script = willing
    for name in ("UNSWAYED_CONFIG", "UNSWAYED_MODEL", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    # The text model stays where it is, or it would be fetched again.
    monkeypatch.setenv(
        "XDG_CACHE_HOME", os.environ.get("XDG_CACHE_HOME") or f"{Path.home()}/.cache"
    )
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(listing, "_asked", {})
    return platformdirs.user_config_path("unswayed") / "config.toml"


@pytest.fixture
def provide(monkeypatch):
    with ExitStack() as stack:

        def provide(provider, answer=404, script=willing):
            standin = stack.enter_context(lists.serving(provider, answer, script))
            for name, value in standin.variables.items():
                monkeypatch.setenv(name, value)
            return standin

        yield provide


def saved(path):
    return tomllib.loads(path.read_text("utf-8-sig"))["models"]


def test_from_an_empty_home_bare_commands_use_all_three(cli, provide, path, tmp_path):
    standins = [provide(model.partition(":")[0]) for model in THREE]
    (rfc := tmp_path / "rfc.md").write_text("Cache prices for an hour, since checkout is slow.")

    result = cli("setup", "--yes", *(f"--model={model}" for model in THREE))

    assert result.exit_code == 0 and saved(path) == THREE
    assert [len(standin.requests) for standin in standins] == [1, 1, 1]
    for command in (("review", rfc), ("council", "Which queue?"), ("debate", "Gold as money")):
        for standin in standins:
            standin.requests.clear()
        result = cli(*command)
        assert result.exit_code in (0, 3) and "3 distinct models" in result.stdout, result.output
        assert "failed" not in result.output.lower(), result.output
        asked = [{request.model for request in standin.requests} for standin in standins]
        assert asked == [{"gpt-x"}, {"claude-x"}, {"gemini-x"}]


def test_it_finds_three_makers_and_replaces_a_seat_that_fails(cli, provide, path):
    def without_the_newest(request):
        return Refusal(404, "No such model.") if request.model == "gpt-9" else willing(request)

    provide("openai", lists.openai("gpt-9", "gpt-8", "text-embedding-9"), without_the_newest)
    provide("anthropic", lists.anthropic("claude-haiku-9", "claude-sonnet-9"))
    ollama = provide("ollama", lists.ollama("qwen3:32b", "kimi-k2:1t-cloud"))

    result = cli("setup", input="y\n")

    assert saved(path) == ["anthropic:claude-sonnet-9", "openai:gpt-8", "ollama:qwen3:32b"]
    told, _, tried = result.stdout.partition("Trying each")
    assert f"Your text goes to {ollama.url}." in told and "failed  openai:gpt-9" in tried
    assert lists.KEY not in result.output + path.read_text()


def test_it_finds_a_coding_agent_and_says_why_it_cannot_sit(cli, path, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "claude").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "bin" / "claude").chmod(0o755)

    result = cli("setup", "--yes")

    assert "goes to Anthropic, through Claude Code" in result.stdout
    assert "failed  claude-code:" in result.stdout
    assert result.exit_code == 1 and not path.exists()


def test_with_nothing_to_find_it_says_what_to_do(cli, path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("OPENAI_BASE_URL")

    result = cli("setup", "--yes")

    assert result.exit_code == 1 and "ANTHROPIC_API_KEY" in result.stderr and not path.exists()


@pytest.mark.parametrize("answer", ["n\n", "\n", ""])
def test_nothing_is_written_without_a_yes(cli, path, answer):
    result = cli("setup", "--model", "openai:a", input=answer)

    assert result.exit_code == 1 and not path.parent.exists()


def test_a_named_model_that_fails_leaves_the_file_alone(cli, model, config):
    config.write_text('models = ["openai:old"]')
    model.script = lambda request: Refusal(401, "No.") if request.model == "b" else willing(request)

    result = cli(*SAVE, "--model", "openai:b")

    assert result.exit_code == 1 and "OPENAI_API_KEY" in result.stdout
    assert saved(config) == ["openai:old"]


@pytest.mark.parametrize(
    ("old", "mark", "end"),
    [("", "", "\n"), ('models = ["x:old"]\n', "\ufeff", "\r\n")],
)
def test_all_else_in_the_file_stays(cli, path, tmp_path, old, mark, end):
    rest = '[profiles."lab:m"]  # The box.\nwindow = 8192\n'
    (real := tmp_path / "kept.toml").write_text(f"{mark}# Mine.\n{old}{rest}", newline=end)
    real.chmod(0o640)
    path.parent.mkdir(parents=True)
    path.symlink_to(real)

    assert cli(*SAVE).exit_code == 0

    text = real.read_bytes().decode()
    assert saved(real) == ["openai:a"] and rest.replace("\n", end) in text
    assert text.startswith(mark) and "# Mine." in text
    assert path.is_symlink() and real.stat().st_mode & 0o777 == 0o640


def test_it_writes_a_named_file_and_ends_with_the_snippet(cli, config, home):
    config.unlink()

    printed = cli(*SAVE).stdout

    server = json.loads(printed[printed.index("\n{") :])["mcpServers"]["unswayed"]
    assert Path(server["command"]).is_absolute() and os.access(server["command"], os.X_OK)
    assert server["args"][-1] == "mcp" and "OPENAI_API_KEY" in printed
    assert server["env"] == {"UNSWAYED_CONFIG": str(config), "UNSWAYED_HOME": str(home)}
    assert saved(config) == ["openai:a"]


@pytest.mark.parametrize("winner", ["UNSWAYED_MODEL", "organisation"])
def test_it_says_what_would_win_over_the_file(cli, monkeypatch, winner):
    if winner == "organisation":
        with Client() as client:
            client.change_org("default", default_models=["openai:other"])
    else:
        monkeypatch.setenv(winner, "openai:other")

    assert winner in cli(*SAVE).stdout.partition("will not sit as saved")[2].splitlines()[0]
