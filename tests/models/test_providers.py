"""Each provider, over real HTTP, against a stand-in for it."""

import asyncio
import json
import os
import time
from dataclasses import replace

import pytest

from tests.models.seats import KEY, OPINION, PROMPT, PROVIDERS, SCHEMA, Opinion, seated
from tests.programs import free_port
from tests.standins.loopback import Answer, Raw, Refusal, event
from tests.standins.openai import OpenAIStandIn
from tests.standins.socks import socks_proxy
from unswayed.models import proxy, replies
from unswayed.models.gateway import Models
from unswayed.models.names import HOSTED, Address
from unswayed.settings import Settings

pytestmark = pytest.mark.anyio

GOOGLES_DAY = {
    "details": [
        {
            "@type": "type.googleapis.com/google.rpc.QuotaFailure",
            "violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}],
        },
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"},
    ]
}


async def test_a_schema_with_bounds_and_defaults_is_accepted_natively(any_seat):
    reply = await any_seat.ask(replace(PROMPT, temperature=0.7, seed=2**40 + 5), SCHEMA)

    assert replies.parse(reply.text, Opinion) == Opinion(**OPINION)
    [request] = any_seat.server.requests
    assert (request.system, request.user, request.as_tool) == (PROMPT.shared, PROMPT.task, False)
    assert list(request.schema["properties"]) == list(Opinion.model_fields)
    assert any(KEY in value for value in request.headers.values())
    assert Opinion.model_json_schema() == SCHEMA


@pytest.mark.parametrize("way", ["ask", "stream"])
async def test_tokens_are_counted_and_thinking_is_kept_back(any_seat, way):
    text = "Keep them, and test a restore each month."
    answer = Answer(text, thinking="A secret.", input_tokens=900, cached_tokens=600)
    any_seat.server.script = lambda _: answer

    reply = await getattr(any_seat, way)()

    assert (reply.text, reply.error) == (text, None)
    cached = 0 if any_seat.model.startswith("ollama:") else 600
    assert (reply.input_tokens, reply.cached_tokens, reply.output_tokens) == (900, cached, 11)
    assert any_seat.heard == (answer.pieces if way == "stream" else [])


async def test_a_concern_that_mentions_a_think_tag_is_kept_whole(any_seat):
    opinion = OPINION | {"rationale": "It strips <think> and </think> tags."}
    any_seat.server.script = lambda _: opinion

    assert json.loads((await any_seat.ask(schema=SCHEMA)).text) == opinion


async def test_a_refused_schema_is_asked_as_a_tool_from_then_on(any_seat):
    refusal = Refusal(400, "This model does not support json_schema.")
    any_seat.server.script = lambda request: OPINION if request.as_tool else refusal

    for _ in range(2):
        assert json.loads((await any_seat.ask(schema=SCHEMA)).text) == OPINION
    assert [request.as_tool for request in any_seat.server.requests] == [False, True, True]


@pytest.mark.parametrize("way", ["ask", "stream"])
async def test_a_reply_cut_off_at_the_limit_fails_and_its_tokens_count(any_seat, way):
    any_seat.server.script = lambda _: Answer("Keep th", finish="length")

    reply = await getattr(any_seat, way)()

    assert "cut off" in reply.error
    assert (reply.text, reply.ask_again, reply.output_tokens) == ("", True, 2)


async def test_reasoning_with_no_content_is_no_answer(any_seat):
    any_seat.server.script = lambda _: Answer(None, thinking="I would approve.")

    reply = await any_seat.ask()

    assert "no answer" in reply.error
    assert (reply.text, reply.ask_again) == ("", True)


async def test_a_stream_that_just_stops_is_not_a_finished_reply(any_seat):
    any_seat.server.script = lambda _: Answer("On balance, the council", finish=None)

    reply = await any_seat.stream()

    assert "broke off" in reply.error
    assert (reply.text, reply.ask_again, len(any_seat.server.requests)) == ("", True, 1)


@pytest.mark.parametrize("any_seat", HOSTED, indirect=True)
async def test_a_filtered_reply_is_not_asked_for_again(any_seat):
    any_seat.server.script = lambda _: Answer("I", finish="content_filter")

    reply = await any_seat.ask()

    assert "declined" in reply.error
    assert not reply.ask_again


async def test_a_wrong_key_names_its_variable_and_is_neither_shown_nor_retried(any_seat):
    any_seat.server.script = lambda _: Refusal(401, f"Incorrect API key: {KEY}, test-k****6789.")

    reply = await any_seat.ask(schema=SCHEMA)

    assert f"Check {any_seat.model.partition(':')[0].upper()}_API_KEY" in reply.error
    assert "6789" not in str(reply)
    assert (reply.ask_again, len(any_seat.server.requests)) == (False, 1)


@pytest.mark.parametrize(
    "refusal", [Refusal(404, "model: x"), Refusal(400, "x is not a valid model ID")]
)
async def test_an_unknown_model_is_named_and_not_retried(any_seat, refusal):
    any_seat.server.script = lambda _: refusal

    reply = await any_seat.ask(schema=SCHEMA)

    assert reply.error.startswith(f"{any_seat.model} was not found")
    assert (reply.ask_again, len(any_seat.server.requests)) == (False, 1)


@pytest.mark.parametrize("status", [429, 503, 529])
async def test_a_short_wait_is_sat_out(any_seat, short_waits, status):
    server = any_seat.server
    server.script = lambda _: Refusal(status) if len(server.requests) < 3 else "Keep them."

    assert (await any_seat.ask()).text == "Keep them."


async def test_a_stream_refused_for_hours_fails_at_once_and_says_when(any_seat):
    any_seat.server.script = lambda _: Refusal(429, "Slow down.", {"Retry-After": "14400"})

    reply = await any_seat.stream()

    assert "Retry in 4 hours, after 20" in reply.error
    assert (reply.ask_again, len(any_seat.server.requests)) == (False, 1)


async def test_a_dead_server_is_named(any_seat, monkeypatch):
    with OpenAIStandIn(lambda _: "") as gone:
        pass
    for variable in ("OPENAI", "ANTHROPIC", "GOOGLE_GEMINI", "OPENROUTER", "OLLAMA"):
        monkeypatch.setenv(f"{variable}_BASE_URL", f"{gone.url}/secret")

    reply = await any_seat.ask()

    assert f"could not be reached at {gone.url.removesuffix('/v1')}" in reply.error
    assert "_BASE_URL" in reply.error
    assert "secret" not in str(reply)


async def test_one_gateway_mixes_providers_and_each_gets_only_its_own_key(monkeypatch):
    async with seated(monkeypatch) as openai, seated(monkeypatch, "anthropic") as anthropic:
        with OpenAIStandIn(lambda request: f"I am {request.model}.") as lab:
            models = Models(Settings(endpoints={"lab": {"url": lab.url}}))
            panel = [openai.model, anthropic.model, "lab:qwen3:8b"]
            answers = await asyncio.gather(*(models.call(model, PROMPT) for model in panel))
            await models.aclose()

    assert [reply.text for reply in answers] == ["Keep them.", "Keep them.", "I am qwen3:8b."]
    assert KEY not in str(lab.requests[0].headers)


@pytest.mark.parametrize("name", ["gpt-4o", "gpt-6.1-sol"])
async def test_openai_itself_gets_a_strict_schema_and_room_to_reason(monkeypatch, name):
    # Only what the gateway takes the host for changes: the request still goes to the stand-in.
    monkeypatch.setattr("unswayed.models.names.Address.host", "api.openai.com")
    monkeypatch.setenv("no_proxy", "*")
    async with seated(monkeypatch, "openai", name) as seat:
        reply = await seat.ask(replace(PROMPT, temperature=0.7), SCHEMA)

    assert json.loads(reply.text) == OPINION
    [request] = seat.server.requests
    assert request.body["response_format"]["json_schema"]["strict"]
    assert request.body["max_completion_tokens"] > PROMPT.max_tokens
    assert ("temperature" in request.body) == (name == "gpt-4o")


async def test_an_older_claude_is_asked_by_tool(monkeypatch):
    async with seated(monkeypatch, "anthropic", "claude-sonnet-4-0") as seat:
        reply = await seat.ask(schema=SCHEMA)

    assert json.loads(reply.text) == OPINION
    assert [request.as_tool for request in seat.server.requests] == [True]


async def test_anthropics_spend_limit_is_not_retried(monkeypatch):
    async with seated(monkeypatch, "anthropic") as seat:
        message = "You have reached your specified API usage limits."
        seat.server.script = lambda _: Refusal(400, message)
        reply = await seat.ask(schema=SCHEMA)

    assert "out of quota" in reply.error
    assert (reply.ask_again, len(seat.server.requests)) == (False, 1)


async def test_googles_400_for_a_wrong_key_is_a_wrong_key(monkeypatch):
    info = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}
    async with seated(monkeypatch, "google") as seat:
        seat.server.script = lambda _: Refusal(400, "API key not valid.", None, {"details": [info]})
        reply = await seat.ask(schema=SCHEMA)

    assert "Check GOOGLE_API_KEY" in reply.error
    assert len(seat.server.requests) == 1


async def test_googles_wait_is_read_from_the_body(monkeypatch):
    info = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "1800s"}
    async with seated(monkeypatch, "google") as seat:
        seat.server.script = lambda _: Refusal(429, "Exhausted.", None, {"details": [info]})
        assert "Retry in 30 minutes" in (await seat.ask()).error


@pytest.mark.parametrize("way", ["ask", "stream"])
async def test_openrouters_own_bill_is_the_cost(monkeypatch, way):
    async with seated(monkeypatch, "openrouter", "maker/unlisted") as seat:
        assert (await getattr(seat, way)()).cost == seat.server.cost


@pytest.mark.parametrize("way", ["ask", "stream"])
async def test_openrouters_429_inside_a_200_says_when(monkeypatch, way):
    reset = str(int((time.time() + 5 * 3600) * 1000))
    refusal = Refusal(429, "Limit.", None, {"metadata": {"headers": {"X-RateLimit-Reset": reset}}})
    async with seated(monkeypatch, "openrouter") as seat:
        seat.server.script = lambda request: seat.server.late(refusal, request)
        reply = await getattr(seat, way)()

    assert "Retry in 5 hours" in reply.error
    assert len(seat.server.requests) == 1


async def test_an_error_in_mid_stream_fails_and_says_nothing_twice(monkeypatch):
    async with seated(monkeypatch, "openrouter") as seat:
        server = seat.server
        server.script = lambda request: server.late(
            Refusal(503, "Upstream left."), request, server.events(Answer("Half", None), request)
        )
        reply = await seat.stream()

    assert "Upstream left" in reply.quote
    assert (reply.text, reply.ask_again, seat.heard) == ("", True, ["Half"])


@pytest.mark.parametrize(
    ("provider", "message", "details", "when"),
    [
        ("google", "You exceeded your current quota.", GOOGLES_DAY, "at midnight Pacific time"),
        ("openai", "Rate limit reached on requests per day (RPD).", {}, "Retry in 4 hours"),
        ("openrouter", "Rate limit exceeded: free-models-per-day.", {}, "Retry in 4 hours"),
    ],
)
async def test_a_daily_quota_is_named_as_daily(monkeypatch, provider, message, details, when):
    headers = None if details else {"Retry-After": "14400"}
    async with seated(monkeypatch, provider) as seat:
        seat.server.script = lambda _: Refusal(429, message, headers, details)
        reply = await seat.ask()

    assert "has used up its daily quota" in reply.error
    assert when in reply.error
    assert ("37 s" in reply.error, len(seat.server.requests)) == (False, 1)


@pytest.mark.parametrize("any_seat", ["openai", "openrouter"], indirect=True)
@pytest.mark.parametrize(
    ("ending", "written", "fault"),
    [
        (b"data: [DONE]\n\n", 3, None),
        (b"data:[DONE]\r\n\r\n", 3, None),
        (b"", 3, "broke off"),
        (b"data: [DONE]\n\n", 8392, "cut off"),
    ],
)
async def test_a_stream_with_no_finish_reason_is_whole_if_it_closes(
    any_seat, ending, written, fault
):
    server, text = any_seat.server, "Send\ndata: [DONE] last."

    def script(request):
        usage = server.usage(Answer(text), request) | {"completion_tokens": written}
        last = server.envelope(request, "chat.completion.chunk") | {"choices": [], "usage": usage}
        return Raw(
            [*server.events(Answer(text, None), request), event(last), ending[:8], ending[8:]]
        )

    server.script = script
    reply = await any_seat.stream()

    assert fault in reply.error if fault else (reply.text, reply.error) == (text, None)


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
async def test_a_socks_proxy_is_used(any_seat, monkeypatch, scheme):
    async with socks_proxy() as socks:
        behind(any_seat, monkeypatch, ALL_PROXY=f"{scheme}://127.0.0.1:{socks.port}")
        reply = await any_seat.stream()
        await any_seat.models.aclose()

    assert (reply.text, set(socks.hosts)) == ("Keep them.", {"models.test"})


@pytest.mark.parametrize(("variable", "scheme"), [("ALL_PROXY", "socks5"), ("HTTP_PROXY", "http")])
async def test_a_dead_proxy_is_named_without_its_login(any_seat, monkeypatch, variable, scheme):
    port = free_port()
    behind(any_seat, monkeypatch, **{variable: f"{scheme}://ana:hunter2@127.0.0.1:{port}"})

    reply = await any_seat.ask()

    assert f"through the proxy 127.0.0.1:{port} ({variable})" in reply.error
    assert ("hunter2" in str(reply), reply.cost) == (False, 0)


async def test_a_kind_of_proxy_that_cannot_be_used_is_named(seat, monkeypatch):
    behind(seat, monkeypatch, ALL_PROXY="socks4://127.0.0.1:1")

    assert (await seat.ask()).error.startswith("Set ALL_PROXY to a URL that starts with")


@pytest.mark.parametrize(
    ("host", "is_proxied"),
    [("localhost", False), ("10.1.2.3", False), ("gpu.lab.test", False), ("other.test", True)],
)
def test_no_proxy_holds_names_and_networks(monkeypatch, host, is_proxied):
    set_proxies(monkeypatch, ALL_PROXY="socks5://proxy.test", NO_PROXY=".lab.test, 10.0.0.0/8")

    assert bool(proxy.of(Address(f"http://{host}:8000/v1"))) == is_proxied


def behind(seat, monkeypatch, **proxies):
    """Gives the seat's server a name that only the proxy can find."""
    set_proxies(monkeypatch, **proxies)
    variable = PROVIDERS[seat.model.partition(":")[0]][2]
    monkeypatch.setenv(variable, seat.server.url.replace("127.0.0.1", "models.test"))


def set_proxies(monkeypatch, **proxies):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name, value in proxies.items():
        monkeypatch.setenv(name, value)
