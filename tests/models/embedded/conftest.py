import pytest

from unswayed.models.embedded import weights


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A real model's file, fetched from the hub and converted in an empty cache."""
    cache = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platformdirs.user_cache_path", lambda _: cache)
        return str(weights.fetch("HuggingFaceTB/SmolLM2-135M-Instruct"))
