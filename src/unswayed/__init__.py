"""Decisions without groupthink: sealed proposals, debates and councils."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from unswayed import errors
    from unswayed.client import AsyncClient, Client
    from unswayed.client.results import Council, Debate, Proposal
    from unswayed.errors import UnswayedError
    from unswayed.everyday import acouncil, adebate, areview, council, debate, review
    from unswayed.store.resources import Event

__all__ = [
    "AsyncClient",
    "Client",
    "Council",
    "Debate",
    "Event",
    "Proposal",
    "UnswayedError",
    "acouncil",
    "adebate",
    "areview",
    "council",
    "debate",
    "errors",
    "review",
]

_HOMES = {
    "AsyncClient": "client",
    "Client": "client",
    "Council": "client.results",
    "Debate": "client.results",
    "Event": "store.resources",
    "Proposal": "client.results",
    "UnswayedError": "errors",
}


def __getattr__(name: str) -> Any:
    """Each name is loaded when first used, since the command line imports this package too."""
    if name == "errors":
        return import_module("unswayed.errors")
    if name not in __all__:
        raise AttributeError(f"module 'unswayed' has no attribute {name!r}")
    return getattr(import_module(f"unswayed.{_HOMES.get(name, 'everyday')}"), name)


def __dir__() -> list[str]:
    return __all__
