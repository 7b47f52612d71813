import pytest

from tests.compatibility.sample import everyone
from tests.runs.proxy import Proxy


@pytest.fixture
def proxy(model, monkeypatch):
    """Stands behind every `openai:` model, in place of `model`."""
    with Proxy(everyone) as proxy:
        monkeypatch.setenv("OPENAI_BASE_URL", proxy.url)
        yield proxy
