"""What a model costs and how much it can read: as declared, or as genai-prices lists it."""

from functools import lru_cache
from typing import TYPE_CHECKING

from unswayed.errors import Invalid
from unswayed.models import names
from unswayed.settings import PROVIDERS, Price, Settings

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider
    from pydantic_ai.usage import RequestUsage

_FREE = Price(input=0, output=0)


def is_free(model: str, settings: Settings) -> bool:
    return _declared(model, settings) == _FREE


def is_priced(model: str, settings: Settings) -> bool:
    """Whether a call's cost follows from its tokens."""
    return bool(_declared(model, settings) or _listing(model, settings))


def may_report_cost(model: str, settings: Settings) -> bool:
    """Whether it has no price, and may be behind a proxy of the user's that bills each call."""
    server = _compatible_server(model.partition(":")[0], settings)
    return server is not None and server.is_private and not is_priced(model, settings)


def cost(model: str, settings: Settings, usage: "RequestUsage") -> float | None:
    """In US dollars. None is unknown, which is not zero."""
    if price := _declared(model, settings):
        return _at(price, usage)
    if not (listing := _listing(model, settings)):
        return None
    provider, listed = listing
    try:
        return float(listed.calc_price(usage, provider).total_price)
    except ValueError:  # The server's counts contradict each other.
        return forecast(model, settings, usage.input_tokens, usage.output_tokens)


def forecast(model: str, settings: Settings, input_tokens: int, output_tokens: int) -> float | None:
    from pydantic_ai.usage import RequestUsage

    return cost(
        model, settings, RequestUsage(input_tokens=input_tokens, output_tokens=output_tokens)
    )


def if_unreported(model: str, settings: Settings) -> float | None:
    """The cost of a call that ended before the provider said what it had used."""
    return 0.0 if is_free(model, settings) else None


def window(model: str, settings: Settings) -> int | None:
    listing = _listing(model, settings)
    return listing[1].context_window if listing else None


def _at(price: Price, usage: "RequestUsage") -> float:
    left, total = usage.input_tokens, usage.output_tokens * price.output
    cached = (
        (usage.cache_read_tokens, price.cache_read),
        (usage.cache_write_tokens, price.cache_write),
    )
    for tokens, rate in cached:
        if rate is not None and tokens <= left:
            left, total = left - tokens, total + tokens * rate
    return (total + left * price.input) / 1e6


def _declared(model: str, settings: Settings) -> Price | None:
    provider = model.partition(":")[0]
    if provider in ("local", "ollama"):
        return _FREE
    endpoint = settings.endpoints.get(provider)
    if endpoint is None and (server := _compatible_server(provider, settings)):
        alike = (
            e for e in settings.endpoints.values() if e.url.rstrip("/") == server.url.rstrip("/")
        )
        endpoint = next(alike, None)
    if endpoint is None:
        return None
    return _FREE if endpoint.free else endpoint.price


def _compatible_server(provider: str, settings: Settings) -> names.Address | None:
    """Where only the URL tells whose model it is, and so whose prices apply."""
    if provider != "openai" and provider in PROVIDERS:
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
