import pytest

from tests.models.seats import seated
from tests.standins.loopback import Answer
from unswayed.models import prices
from unswayed.settings import Settings

ENDPOINTS = {
    "lab": {"url": "http://gpu-box:8000/v1"},
    "own": {"url": "http://own-box/v1", "free": True},
    "rented": {"url": "https://rented.example.com/v1", "price": {"input": 1, "output": 2}},
    "groq": {"url": "https://api.groq.com/openai/v1"},
    "reseller": {"url": "https://models.example.com/v1"},
}


@pytest.mark.parametrize(
    ("model", "is_priced"),
    [
        ("local:a/b", True),
        ("ollama:anything", True),
        ("lab:anything", False),
        ("own:anything", True),
        ("rented:anything", True),
        ("openai:gpt-4o", True),
        ("google:gemini-2.5-flash", True),
        ("groq:llama-3.3-70b-versatile", True),
        ("openai:unheard-of", False),
        ("anthropic:unheard-of", False),
        ("reseller:gpt-4o", False),
        ("nobody:gpt-4o", False),
    ],
)
def test_a_price_is_known_where_it_is_listed_or_declared(monkeypatch, model, is_priced):
    monkeypatch.setenv("OPENAI_API_KEY", "k")
    assert prices.is_priced(model, Settings(endpoints=ENDPOINTS)) == is_priced


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("provider", "name", "cost"),
    [
        # $3 a million read, $0.30 from the cache, and $15 written.
        ("anthropic", "claude-sonnet-4-6", pytest.approx((600 * 3 + 400 * 0.3 + 2 * 15) / 1e6)),
        ("anthropic", "unheard-of", None),
        ("openai", "gpt-4o", None),
    ],
)
async def test_a_call_costs_its_list_price_and_loopback_is_not_openai(
    monkeypatch, provider, name, cost
):
    async with seated(monkeypatch, provider, name) as seat:
        seat.server.script = lambda _: Answer("Yes.", input_tokens=1000, cached_tokens=400)
        assert (await seat.ask()).cost == cost


def test_a_hosted_models_window_is_not_taken_for_a_namesakes(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "k")
    settings = Settings(endpoints=ENDPOINTS)
    assert prices.window("openai:gpt-4o", settings) == 128_000
    assert prices.window("lab:gpt-4o", settings) is None
