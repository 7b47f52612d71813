import pytest

from tests.models.seats import PROVIDERS, seated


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
