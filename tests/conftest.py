import gc
import os

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from tests import postgres, tiers
from tests.proposals.teams import Team
from tests.servers import Server, environment
from tests.standins.hooks import Hook
from tests.standins.openai import OpenAIStandIn, Refusal
from unswayed.cli import app
from unswayed.client import Client

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

PROVIDERS = ("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "OPENROUTER_", "OLLAMA_")


@pytest.fixture(scope="session", autouse=True)
def no_outside_settings():
    """No test may reach a provider, a server or a data folder that this machine happens to name."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith((*PROVIDERS, "UNSWAYED_", "OTEL_", "DBOS")):
                patch.delenv(name)
        patch.setenv("UNSWAYED_CONFIG", os.devnull)
        yield


def pytest_addoption(parser):
    parser.addoption("--database", choices=["sqlite", "postgresql"], default="sqlite")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of `make test`. tests/tiers.py says which.")
    # At its default the collector walks the imported libraries again and again.
    gc.set_threshold(50_000, 20, 20)


def pytest_itemcollected(item):
    if tiers.is_slow(item):
        item.add_marker("slow")
        item.add_marker(pytest.mark.timeout(1200))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a test that skips has failed."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def cluster():
    if not postgres.programs():
        pytest.skip(postgres.MISSING)
    with postgres.Cluster() as cluster:
        yield cluster


@pytest.fixture(scope="session", autouse=True)
def database(request):
    """Which one stands behind `model`, `client`, `cli` and every server."""
    if request.config.option.database == "postgresql":
        postgres.Cluster.in_use = request.getfixturevalue("cluster")
    return request.config.option.database


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("UNSWAYED_HOME", str(tmp_path / "home"))
    yield tmp_path / "home"
    postgres.drop_for(tmp_path / "home")


@pytest.fixture
def config(tmp_path, monkeypatch):
    """The user's TOML file, for the test to write."""
    monkeypatch.setenv("UNSWAYED_CONFIG", str(tmp_path / "config.toml"))
    (tmp_path / "config.toml").touch()
    return tmp_path / "config.toml"


@pytest.fixture
def anyio_backend():
    return "asyncio"


def unscripted(request):
    return Refusal(400, "This test gave the model no script.")


@pytest.fixture(scope="session")
def shared_model(no_outside_settings):
    with OpenAIStandIn(unscripted) as standin:
        yield standin


@pytest.fixture
def model(shared_model, home, monkeypatch):
    """The model behind every `openai:` seat. Set its `script`, and read its `requests`."""
    shared_model.script = unscripted
    shared_model.requests.clear()
    for name, value in environment(home, shared_model).items():
        monkeypatch.setenv(name, value)
    return shared_model


@pytest.fixture
def client(model):
    """The owner, on a new data folder, with no server."""
    with Client() as client:
        yield client


@pytest.fixture
def cli(model):
    def run(*arguments, input=None):
        arguments = [str(argument) for argument in arguments]
        return CliRunner().invoke(app, arguments, input=input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def server(shared_model, tmp_path_factory):
    """One real server for all tests that need not stop it."""
    home = tmp_path_factory.mktemp("server")
    with Server(environment(home, shared_model, UNSWAYED_WEBHOOK_HOSTS="127.0.0.1")) as server:
        yield server


@pytest.fixture
def org(server, model):
    return server.org()


@pytest.fixture
def team(org):
    return Team(org)


@pytest.fixture
def hook():
    with Hook() as hook:
        yield hook
