"""What a model costs, and how much it can read, from the tables of genai-prices."""

from functools import lru_cache
from typing import TYPE_CHECKING

from unswayed.errors import Invalid
from unswayed.models import names
from unswayed.settings import Settings

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider
    from pydantic_ai.usage import RequestUsage


def is_priced(model: str, settings: Settings) -> bool:
    """Whether a call's cost is known beforehand. A model on the user's own machines is free."""
    return _is_free(model, settings) or _listing(model, settings) is not None


def cost(model: str, settings: Settings, usage: "RequestUsage") -> float | None:
    """In US dollars. None is unknown, which is not zero."""
    if _is_free(model, settings):
        return 0.0
    if not (listing := _listing(model, settings)) or not usage.input_tokens:
        return None
    provider, listed = listing
    try:
        return float(listed.calc_price(usage, provider).total_price)
    except ValueError:  # The server's counts contradict each other.
        return None


def forecast(model: str, settings: Settings, input_tokens: int, output_tokens: int) -> float | None:
    from pydantic_ai.usage import RequestUsage

    return cost(
        model, settings, RequestUsage(input_tokens=input_tokens, output_tokens=output_tokens)
    )


def window(model: str, settings: Settings) -> int | None:
    listing = None if _is_free(model, settings) else _listing(model, settings)
    return listing[1].context_window if listing else None


def _is_free(model: str, settings: Settings) -> bool:
    provider = model.partition(":")[0]
    if provider in ("local", "ollama"):
        return True
    server = _compatible_server(provider, settings)
    return server is not None and server.is_private


def _compatible_server(provider: str, settings: Settings) -> names.Address | None:
    """Where only the URL tells whose model it is, and so whose prices apply."""
    if provider != "openai" and provider in names.PROVIDERS:
        return None
    try:
        return names.address(provider, settings)
    except Invalid:
        return None


def _listing(model: str, settings: Settings) -> "tuple[Provider, ModelInfo] | None":
    provider, _, name = model.partition(":")
    if server := _compatible_server(provider, settings):
        return _look_up(name, None, server.url)
    return _look_up(name, provider, None) if provider in names.HOSTED else None


@lru_cache(maxsize=1024)
def _look_up(
    name: str, provider: str | None, url: str | None
) -> "tuple[Provider, ModelInfo] | None":
    from genai_prices.data_snapshot import get_snapshot

    try:
        return get_snapshot().find_provider_model(name, None, provider, url)
    except LookupError:
        return None
