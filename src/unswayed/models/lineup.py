"""Proposing a panel from different makers. Only families are named here, and no release."""

import re
from collections.abc import Iterable, Sequence

from unswayed.models import listing, names, profiles
from unswayed.models.listing import Listed, ModelList
from unswayed.models.programs import known
from unswayed.settings import Settings

SEATS = 3
# A provider with dozens of makers could otherwise be tried dozens of times with a spent key.
_MAKERS_OF_A_PROVIDER = 4
# A list may show a model that the key cannot use.
_TRIES = 2
# US dollars for a million tokens written.
_DEAR = 40

# The earlier are preferred. A derived model's name holds its base's too, so those come last.
_FAMILIES = {
    "Anthropic": "claude",
    "OpenAI": r"\b(chat)?gpt|\bo\d\b",
    "Google": "gemini|gemma",
    "xAI": "grok",
    "DeepSeek": "deepseek",
    "Moonshot": "kimi",
    "Z.ai": r"\bglm",
    "Mistral": "[im]stral|mixtral",
    "Microsoft": r"\bphi",
    "IBM": "granite",
    "Alibaba": "qwen|qwq",
    "Meta": "llama",
}
_LESSER = re.compile(r"\b(mini|nano|lite|tiny|haiku|free|fast)\b")
_SPECIAL = re.compile(r"\b(codex|coder?|search|research|computer|robotics|vision|vl|exp|gemma)")
_VERSION = re.compile(r"(?<![\d.])(\d{1,2})(?:[.-](\d{1,2})(?![\db]))?(?![\db])")


def maker(model: str) -> str:
    """By its name. For a family that is not known, that is the name's first word."""
    if program := known.of(model):
        return program.maker
    name = names.split(model)[1].lower()
    owner, _, last = name.rpartition("/")
    found = (maker for maker, family in _FAMILIES.items() if re.search(family, last))
    return next(found, None) or owner.rpartition("/")[2] or re.split(r"(?<=.)[^a-z]", last)[0]


def candidates(
    lists: Sequence[ModelList], programs: Iterable[str], settings: Settings
) -> list[str]:
    """Each provider's best models of each maker, in the order in which they should be seated.

    A maker's own API comes before its program, since only the API can sit in a debate.
    """
    best = {one.provider: _best_of_each_maker(_offered(one, settings), settings) for one in lists}
    later = [*best.pop("openrouter", ()), *best.pop("ollama", ())]
    direct = sorted((model for models in best.values() for model in models), key=_preference)
    ordered = [*direct, *programs, *later]
    return sorted(ordered, key=lambda model: profiles.of(model, settings).size == "small")


def propose(candidates: Iterable[str]) -> list[str]:
    """The first of each maker, for as many makers as there are seats."""
    first: dict[str, str] = {}
    for model in candidates:
        first.setdefault(maker(model), model)
    return list(first.values())[:SEATS]


def _offered(found: ModelList, settings: Settings) -> Sequence[Listed]:
    """A proxy may pass no list on, and a restricted key may not read it. The names are known all
    the same, unless the server is only compatible with OpenAI's."""
    provider = found.provider
    if not (found.fault and found.is_reachable and provider in ("anthropic", "google", "openai")):
        return found.models
    if provider == "openai" and names.address(provider, settings).url != names.HOSTED[provider]:
        return ()
    return listing.from_price_table(provider)


def _best_of_each_maker(listed: Sequence[Listed], settings: Settings) -> list[str]:
    by_maker: dict[str, list[str]] = {}
    for one in sorted(listed, key=lambda one: _merit(one, settings), reverse=True):
        by_maker.setdefault(maker(one.model), []).append(one.model)
    makers = sorted(by_maker.values(), key=lambda models: _preference(models[0]))
    return [model for models in makers[:_MAKERS_OF_A_PROVIDER] for model in models[:_TRIES]]


def _preference(model: str) -> int:
    order = list(_FAMILIES)
    return order.index(made_by) if (made_by := maker(model)) in order else len(order)


def _merit(one: Listed, settings: Settings) -> tuple[object, ...]:
    """The newest general model that is neither a maker's cheapest kind nor its dearest."""
    name = names.split(one.model)[1].lower().rpartition("/")[2]
    price = one.price or listing.price(one.model, settings)
    is_dear = price.output > _DEAR if price else bool(re.search(r"opus|^(gpt|o\d).*-pro", name))
    version = found.groups("0") if (found := _VERSION.search(name)) else ()
    return (
        profiles.of(one.model, settings).size != "small",
        not (is_dear or _SPECIAL.search(name)),
        not _LESSER.search(name),
        one.released,
        [int(number) for number in version],
        -len(name),
    )
