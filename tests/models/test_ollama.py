"""Ollama on loopback. `test_real_servers.py` runs the real one."""

import asyncio
import json
from dataclasses import replace

import pytest

from tests.models.seats import PROMPT, seated
from tests.standins.loopback import Answer, Raw
from tests.standins.ollama import CompatibleOllamaStandIn
from unswayed.models.calls import Prompt
from unswayed.models.gateway import Models
from unswayed.settings import Settings

pytestmark = pytest.mark.anyio


@pytest.fixture
async def ollama(monkeypatch):
    async with seated(monkeypatch, "ollama") as seat:
        yield seat


def text_of(tokens):
    return Prompt.of("abc " * tokens, "Vote.", max_tokens=200)


def windows(seat):
    return [size for _, size in seat.server.loads]


async def test_the_window_grows_with_the_prompt_and_shorter_ones_reload_nothing(ollama):
    for tokens in (100, 4155, 10_000, 100, 9000):
        assert (await ollama.ask(text_of(tokens))).input_tokens > tokens

    assert windows(ollama) == [8192, 16384]


async def test_a_window_that_another_program_loaded_is_kept(ollama):
    ollama.server.loads = (("llama3.2:3b", 20_000),)

    await ollama.ask()

    assert windows(ollama) == [20_000]


@pytest.mark.parametrize(("own", "fault"), [(32768, None), (8192, "its window is 8,192 tokens")])
async def test_a_text_with_more_tokens_than_it_seems_is_never_cut(ollama, monkeypatch, own, fault):
    monkeypatch.setattr("tests.standins.loopback.Request.tokens", 12_000)
    ollama.server.own_window = own

    reply = await ollama.ask(text_of(3000))

    assert fault in reply.error if fault else reply.input_tokens == 12_000


async def test_a_version_that_cuts_all_the_same_fails(ollama):
    ollama.server.script = lambda _: Answer("Yes.", input_tokens=9000)

    assert "its window is 8,192 tokens" in (await ollama.ask()).error


@pytest.mark.parametrize(("given", "window"), [(None, 32768), (9000, 9000), (99_000, 32768)])
async def test_the_models_own_window_is_its_profiles(monkeypatch, config, given, window):
    config.write_text(f'[profiles."ollama:llama3.2:3b"]\nwindow = {given}' if given else "")
    async with seated(monkeypatch, "ollama") as seat:
        seat.server.own_window = 32768

        assert (await seat.models.profile(seat.model)).window == window
        refused = await seat.ask(text_of(40_000))
        assert f"160,005 characters, and its window is {window:,} tokens" in refused.error
        await seat.ask(text_of(window - 500))
        assert windows(seat) == [window]


@pytest.mark.parametrize(
    ("own", "asked", "sent"), [("", None, 0.7), ("temperature    0.15", None, 0.15), ("", 0, 0)]
)
async def test_a_temperature_is_always_sent(ollama, own, asked, sent):
    ollama.server.parameters = f'stop "<|eot|>"\n{own}'

    await ollama.ask(replace(PROMPT, temperature=asked))

    assert ollama.server.requests[0].body["options"]["temperature"] == sent


@pytest.mark.parametrize(("can", "limit"), [("tools", 200), ("thinking", 8392)])
async def test_only_a_small_model_that_thinks_gets_room_to(ollama, can, limit):
    ollama.server.capabilities = ("completion", can)

    await ollama.ask()

    assert ollama.server.requests[0].body["options"]["num_predict"] == limit


async def test_a_model_whose_template_has_no_tools_is_offered_none(monkeypatch):
    async with seated(monkeypatch, "ollama", "gemma3:27b") as seat:
        seat.server.capabilities = ("completion",)

        assert not (await seat.models.profile(seat.model)).uses_tools


async def test_it_gets_one_call_at_a_time(ollama):
    ollama.server.delay = 0.02

    await asyncio.gather(*(ollama.ask() for _ in range(3)))

    assert ollama.server.most_in_flight == 1


async def test_a_line_separator_in_a_stream_is_text(ollama):
    ollama.server.script = lambda _: "One\u2028two\x85three"

    assert (await ollama.stream()).text == "One\u2028two\x85three"


async def test_an_error_in_mid_stream_is_a_failure(ollama):
    chunks = [{"message": {"content": "Half"}}, {"error": "model runner has stopped"}]
    ollama.server.script = lambda _: Raw([f"{json.dumps(chunk)}\n".encode() for chunk in chunks])

    reply = await ollama.stream()

    assert (reply.text, reply.quote) == ("", "It said: model runner has stopped.")


@pytest.mark.parametrize("provider", ["ollama", "openai"])
@pytest.mark.parametrize(("words", "read"), [(3000, 3002), (3300, 4155), (8000, 8002)])
async def test_where_the_window_cannot_be_set_a_cut_is_noticed(monkeypatch, provider, words, read):
    with CompatibleOllamaStandIn(lambda _: Answer("Yes.", input_tokens=read)) as server:
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.url)
        models = Models(Settings())
        reply = await models.call(f"{provider}:llama3.2", text_of(words))
        await models.aclose()

    assert reply.text == "Yes." if read < 4096 else "did not read it all: 2,051" in reply.error
    assert provider != "ollama" or server.requests[0].body["temperature"] == 0.7
