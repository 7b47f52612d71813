import pytest

from tests.models.seats import PROVIDERS, seated
from unswayed.models.embedded import weights


@pytest.fixture
async def seat(monkeypatch):
    async with seated(monkeypatch) as seat:
        yield seat


@pytest.fixture(params=PROVIDERS)
async def any_seat(request, monkeypatch):
    async with seated(monkeypatch, request.param) as seat:
        yield seat


@pytest.fixture
def short_waits(monkeypatch):
    monkeypatch.setattr("unswayed.models.client.WAITS", (0.01,) * 4)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A real model's file, fetched from the hub and converted in an empty cache."""
    cache = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platformdirs.user_cache_path", lambda _: cache)
        return str(weights.fetch("HuggingFaceTB/SmolLM2-135M-Instruct"))
