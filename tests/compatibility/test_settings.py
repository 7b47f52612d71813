"""The variables that the manual of 0.1.0 shows still take effect.

Its examples use the rest: `UNSWAYED_URL`, `UNSWAYED_KEY` and each provider's server.
"""

import asyncio
import json

import pytest

from tests.compatibility.sample import everyone
from tests.debates import scripts as debates
from tests.servers import Server, environment, eventually
from tests.standins.anthropic import AnthropicStandIn
from tests.standins.google import GoogleStandIn
from tests.standins.ollama import OllamaStandIn
from tests.standins.openai import OpenAIStandIn
from tests.standins.openrouter import OpenRouterStandIn


@pytest.mark.parametrize(
    ("name", "kind", "url", "key"),
    [
        ("openai:any", OpenAIStandIn, "OPENAI_BASE_URL", "OPENAI_API_KEY"),
        ("anthropic:any", AnthropicStandIn, "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
        ("google:any", GoogleStandIn, "GOOGLE_GEMINI_BASE_URL", "GOOGLE_API_KEY"),
        ("google:any", GoogleStandIn, "GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"),
        ("openrouter:a/b", OpenRouterStandIn, "OPENROUTER_BASE_URL", "OPENROUTER_API_KEY"),
        ("ollama:any", OllamaStandIn, "OLLAMA_BASE_URL", "OLLAMA_API_KEY"),
        ("lab:any", OpenAIStandIn, "UNSWAYED_ENDPOINTS", None),
    ],
)
def test_a_provider_is_called_at_its_server_with_its_key(cli, monkeypatch, name, kind, url, key):
    with kind(everyone) as provider:
        endpoints = json.dumps({"lab": {"url": provider.url, "key": "the-key"}})
        for variable, value in (
            {url: provider.url, key: "the-key"} if key else {url: endpoints}
        ).items():
            monkeypatch.setenv(variable, value)
        monkeypatch.setenv("UNSWAYED_MODEL", name)

        assert cli("council", "Which queue?", "--model", name, "--model", name).exit_code == 0
        assert "the-key" in str(provider.requests[0].headers)


def test_the_fast_model_judges_a_debate(cli, model, monkeypatch):
    monkeypatch.setenv("UNSWAYED_FAST_MODEL", "openai:fast")
    model.script = debates.playing(detector={"confidence": 0.1})

    assert cli("debate", debates.TOPIC, "--messages", 4).exit_code == 0
    assert {r.model for r in model.requests if debates.step(r) == "detector"} == {"fast"}


def test_the_timeout_ends_a_call(cli, model, monkeypatch):
    monkeypatch.setenv("UNSWAYED_MODEL_TIMEOUT", "0.1")
    model.script = lambda request: asyncio.Future()

    assert cli("council", "Which queue?").exit_code == 1


def test_the_concurrency_limits_calls_in_flight(cli, monkeypatch):
    monkeypatch.setenv("UNSWAYED_MODEL_CONCURRENCY", "1")
    with OpenAIStandIn(everyone, delay=0.03) as provider:
        monkeypatch.setenv("OPENAI_BASE_URL", provider.url)

        assert cli("council", "Which queue?").exit_code == 0
        assert provider.most_in_flight == 1


def test_the_database_url_replaces_the_data_folder(cli, cluster, monkeypatch):
    monkeypatch.setenv("UNSWAYED_DATABASE_URL", url := cluster.new_database())

    assert cli("agent", "add", "Backend", "--kind", "external").exit_code == 0
    schemas = cluster.sql("SELECT nspname FROM pg_namespace", url)
    assert {("unswayed",), ("org_default",), ("dbos",)} <= set(schemas)


def test_a_server_takes_its_folder_address_hosts_and_log_format(home, hook):
    env = environment(
        home,
        UNSWAYED_DATABASE_URL="",
        UNSWAYED_PUBLIC_URL="https://unswayed.example.com",
        UNSWAYED_WEBHOOK_HOSTS="hooks.example.com,127.0.0.1",
        UNSWAYED_LOG_FORMAT="json",
    )
    with Server(env) as server:
        target = {"kind": "webhook", "url": hook.url, "secret": "whsec_c2VjcmV0c2VjcmV0"}
        server.root.ok("PATCH", "/api/projects/default", notify=[target])
        voters = [server.root.ok("POST", "/api/agents", name=n, kind="external") for n in "AB"]
        body = {"title": "Cache", "description": "Cache prices."}
        server.root.ok(
            "POST", "/api/projects/default/proposals", **body, required=[v["id"] for v in voters]
        )
        sent = eventually(lambda: hook.requests)[0]

    assert any(home.iterdir())
    assert {"webhook-id", "webhook-signature"} <= {name.lower() for name in sent.headers}
    assert {"type", "timestamp"} <= sent.json.keys()
    assert {"project_id", "proposal_id", "title", "message"} <= sent.json["data"].keys()
    assert sent.json["data"]["url"].startswith("https://unswayed.example.com/")
    lines = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
    request = next(line for line in lines if line.get("http.route") == "/api/agents")
    assert {"time", "level", "logger", "message", "failed", "seconds"} <= request.keys()
    assert (request["http.request.method"], request["http.response.status_code"]) == ("POST", 201)
