import json

import pytest

from tests.standins import lists
from unswayed.models import describing, lineup, listing
from unswayed.models.listing import ModelList
from unswayed.settings import Settings


def listed(provider, answer):
    return ModelList(provider, listing.read(provider, json.dumps(answer).encode()))


def proposed(*found, programs=()):
    return lineup.propose(lineup.candidates(found, programs, Settings()))


@pytest.mark.parametrize(
    ("model", "maker"),
    [
        ("openrouter:anthropic/claude-sonnet-9", "Anthropic"),
        ("claude-code:sonnet", "Anthropic"),
        ("ollama:gpt-oss:20b", "OpenAI"),
        ("ollama:deepseek-r1-distill-llama:70b", "DeepSeek"),
        ("openrouter:cohere/command-a", "cohere"),
        ("lab:house-model", "house"),
    ],
)
def test_a_maker_is_known_behind_any_host(model, maker):
    assert lineup.maker(model) == maker


def test_one_maker_gets_one_seat_and_its_api_comes_before_its_program():
    anthropic = listed("anthropic", lists.anthropic("claude-opus-9", "claude-sonnet-9"))
    ollama = listed("ollama", lists.ollama("llama3.2:3b", "gpt-oss:20b", "qwen3:32b"))

    panel = proposed(ollama, anthropic, programs=["claude-code:sonnet", "codex:default"])

    assert panel == ["anthropic:claude-sonnet-9", "codex:default", "ollama:qwen3:32b"]


def test_one_router_gives_three_makers_and_not_their_dearest_models():
    names = ["openai/gpt-9", "openai/gpt-9-mini", "google/gemini-9-pro", "anthropic/claude-9"]
    prices = [*((name, "0.000001", "0.00001") for name in names), ("openai/gpt-10", "0", "0.0006")]

    panel = proposed(listed("openrouter", lists.openrouter(prices)))

    assert panel == [f"openrouter:{names[place]}" for place in (3, 0, 2)]


def test_a_provider_that_will_not_list_is_offered_known_names_unless_its_key_is_wrong():
    assert proposed(ModelList("anthropic", fault="404"))[0].startswith("anthropic:claude-")
    assert proposed(ModelList("anthropic", fault="401", is_reachable=False)) == []


@pytest.mark.parametrize(
    ("provider", "answer", "names"),
    [
        ("google", lists.google("gemini-9", "gemini-embedding-9"), ["gemini-9"]),
        ("google", {"models": [{"name": "x", "supportedGenerationMethods": ["predict"]}]}, []),
        ("ollama", {"models": None}, []),
        ("ollama", {"models": [{"name": "far", "remote_host": "https://ollama.com"}]}, []),
        ("lab", [{"id": "a"}, {"id": "a"}, {"id": "b\nc"}, {"id": ""}, 7, {}], ["a"]),
    ],
)
def test_a_list_keeps_only_models_that_can_take_a_seat(provider, answer, names):
    found = listed(provider, answer).models

    assert [one.model for one in found] == [f"{provider}:{name}" for name in names]


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("anthropic:claude-sonnet-4-5", "$3.00 in, $15.00 out"),
        ("anthropic:unheard-of", "price unknown"),
        ("ollama:qwen3:32b", "free"),
        ("ollama:kimi-k2:1t-cloud", "price unknown"),
    ],
)
def test_a_price_is_for_a_million_tokens_or_unknown(model, words):
    assert describing.price(model, Settings()) == words
