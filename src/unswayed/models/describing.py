"""Where a text goes when a model reads it, and at what price, in words."""

from unswayed.models import listing, names
from unswayed.models.programs import known
from unswayed.settings import Settings


def where(model: str, settings: Settings) -> str:
    if names.is_embedded(model):
        return "stays on this machine"
    if program := known.of(model):
        return f"goes to {program.maker}, through {program.title} on your login"
    provider = names.split(model)[0]
    server = names.address(provider, settings).shown
    if listing.is_ollama_cloud(model):
        return f"goes to {server}, and on to ollama.com"
    onward = ", and on to a host that OpenRouter picks" if provider == "openrouter" else ""
    return f"goes to {server}{onward}"


def price(model: str, settings: Settings) -> str:
    """The figures are for a million tokens."""
    if program := known.of(model):
        return f"on the {program.title} login"
    if listing.is_ollama_cloud(model) or (rate := listing.price(model, settings)) is None:
        return "price unknown"
    if not (rate.input or rate.output):
        return "free"
    return f"{_dollars(rate.input)} in, {_dollars(rate.output)} out"


def _dollars(rate: float) -> str:
    return f"${rate:,.2f}" if rate >= 0.1 else f"${rate:.2g}"
