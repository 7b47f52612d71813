"""Each provider's cache marks, in the form that its documentation gives, and what they save.

https://developers.openai.com/api/docs/guides/prompt-caching
https://openrouter.ai/docs/client-sdks/typescript/models/anthropiccachecontroldirective
Anthropic's is checked against the types of its own SDK.
"""

import asyncio
import json
from dataclasses import replace

import pytest
from anthropic.types import TextBlockParam
from pydantic import TypeAdapter

from tests.models.seats import OPINION, SCHEMA, seated
from tests.standins.loopback import Answer, Raw, Refusal
from unswayed.models import prices
from unswayed.models.calls import Prompt, ToolSpec
from unswayed.models.gateway import Models
from unswayed.settings import Settings

pytestmark = pytest.mark.anyio

RULES, TEXT = "Find what is wrong.", "The proposal: keep backups. " * 200
PROMPT = Prompt.of([RULES, TEXT], "Give your opinion.", max_tokens=200)
EPHEMERAL = {"cache_control": {"type": "ephemeral", "ttl": "5m"}}
BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
MARKED = [
    ("anthropic", "claude-sonnet-4-6", EPHEMERAL),
    ("openai", "gpt-6.1-sol", BREAKPOINT),
    ("openrouter", "anthropic/claude-sonnet-4.6", EPHEMERAL),
    ("openrouter", "openai/gpt-6.1-sol", {"cache_control": {"type": "ephemeral"}} | BREAKPOINT),
    ("openrouter", "google/gemini-3.5-flash-lite", {"cache_control": {"type": "ephemeral"}}),
]


def marked(value):
    """Every part of a request that has a mark."""
    if isinstance(value, dict):
        own = [value] if value.keys() & {"cache_control", "prompt_cache_breakpoint"} else []
        return own + marked(list(value.values()))
    return [part for item in value for part in marked(item)] if isinstance(value, list) else []


@pytest.mark.parametrize(("provider", "name", "mark"), MARKED)
async def test_the_end_of_the_shared_text_is_marked_and_nothing_else(
    monkeypatch, provider, name, mark
):
    async with seated(monkeypatch, provider, name) as seat:
        await seat.ask(PROMPT, SCHEMA)

    [request] = seat.server.requests
    assert marked(request.body) == [{"type": "text", "text": TEXT} | mark]
    assert (request.system.startswith(RULES), request.user) == (True, PROMPT.task)
    for block in request.body.get("system", ()):
        assert TypeAdapter(TextBlockParam).validate_python(block) == block


@pytest.mark.parametrize("host", ["api.openai.com", "127.0.0.1"])
async def test_openai_is_told_to_write_no_task_to_its_cache(monkeypatch, host):
    monkeypatch.setattr("unswayed.models.names.Address.host", host)
    monkeypatch.setenv("no_proxy", "*")
    async with seated(monkeypatch, "openai", "gpt-6.1-sol") as seat:
        await seat.ask(PROMPT)

    [request] = seat.server.requests
    assert request.body["prompt_cache_options"] == {"mode": "explicit", "ttl": "30m"}
    assert marked(request.body) == [{"type": "text", "text": TEXT} | BREAKPOINT]


@pytest.mark.parametrize("any_seat", ["openai", "google", "openrouter", "ollama"], indirect=True)
async def test_a_model_that_caches_by_itself_gets_the_shared_text_first_and_no_mark(any_seat):
    await any_seat.ask(PROMPT, SCHEMA)

    [request] = any_seat.server.requests
    assert (request.system, request.stream) == (PROMPT.shared, False)
    assert "cache" not in json.dumps(request.body)


async def test_a_seat_with_tools_also_caches_its_steps(monkeypatch):
    search = ToolSpec("search", "Finds a text.", {"type": "object", "properties": {}})
    async with seated(monkeypatch, "anthropic") as seat:
        await seat.ask(replace(PROMPT, tools=(search,)), SCHEMA)

    body = seat.server.requests[0].body
    assert (
        body["cache_control"] == body["system"][-1]["cache_control"] == EPHEMERAL["cache_control"]
    )


async def test_refused_marks_are_left_out(monkeypatch):
    refusal = Refusal(400, "Unrecognized request argument supplied: prompt_cache_options")
    async with seated(monkeypatch, "openai", "gpt-6.1-sol") as seat:
        seat.server.script = lambda r: refusal if "cache" in json.dumps(r.body) else "Yes."

        assert (await seat.ask(PROMPT)).text == "Yes."


@pytest.mark.parametrize(("provider", "name"), [case[:2] for case in MARKED[:3]])
async def test_seats_that_start_together_write_the_shared_text_once(monkeypatch, provider, name):
    """An entry can be read once the reply that writes it has begun, and no sooner."""
    cache, writes = set(), []

    async def script(request):
        if request.system in cache:
            return OPINION
        writes.append(request)
        await asyncio.sleep(0.05)
        cache.add(request.system)
        return Raw(slowly(seat.server.events(Answer(json.dumps(OPINION)), request)), pause=0.005)

    def slowly(chunks):
        *start, last = chunks
        yield from start
        while len(seat.server.requests) < 3:  # So the others must not wait for its end.
            yield b": wait\n\n"
        yield last

    async with seated(monkeypatch, provider, name, model_timeout=20) as seat:
        seat.server.script = script
        asked = (seat.ask(PROMPT.adding(f"You are seat {n}."), SCHEMA) for n in range(3))
        answers = await asyncio.gather(*asked)

    assert [json.loads(reply.text) for reply in answers] == [OPINION] * 3
    assert len(writes) == 1


async def test_the_other_seats_go_on_when_the_first_fails(monkeypatch):
    async with seated(monkeypatch, "anthropic") as seat:
        seat.server.script = lambda _: "Yes." if seat.server.requests[1:] else Refusal(500)
        answers = await asyncio.gather(*(seat.ask(PROMPT) for _ in range(3)))

    assert sorted(reply.text for reply in answers) == ["", "Yes.", "Yes."]


@pytest.mark.parametrize(("provider", "name"), [case[:2] for case in MARKED[:2]])
@pytest.mark.parametrize("way", ["ask", "stream"])
async def test_cache_reads_and_writes_cost_their_own_rates(monkeypatch, provider, name, way):
    if provider == "openai":  # Its prices apply only at its own address.
        listed = prices._look_up(name, "openai", None)
        monkeypatch.setattr(prices, "_listing", lambda *_: listed)

    async def cost(**counts):
        seat.server.script = lambda _: Answer("Yes.", **{"input_tokens": 10_001} | counts)
        return (await getattr(seat, way)()).cost

    async with seated(monkeypatch, provider, name) as seat:
        rest = await cost(input_tokens=1)
        plain = await cost() - rest

        assert await cost(cache_write_tokens=10_000) - rest == pytest.approx(1.25 * plain)
        assert 0 < await cost(cached_tokens=10_000) - rest <= 0.101 * plain


async def test_an_endpoint_may_declare_its_cached_rates(monkeypatch):
    async with seated(monkeypatch) as seat:
        price = {"input": 2, "output": 0, "cache_read": 0.2, "cache_write": 2.5}
        models = Models(Settings(endpoints={"lab": {"url": seat.server.url, "price": price}}))
        seat.server.script = lambda _: Answer(
            "Yes.", input_tokens=1110, cached_tokens=1000, cache_write_tokens=100
        )
        reply = await models.call("lab:house", PROMPT)
        await models.aclose()

    assert reply.cost == pytest.approx((10 * 2 + 1000 * 0.2 + 100 * 2.5) / 1e6)
