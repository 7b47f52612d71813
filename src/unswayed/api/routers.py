"""The API's routers. A server loads them all, and a command only as far as its requests reach."""

from functools import cache
from importlib import import_module

from fastapi import APIRouter
from starlette.routing import BaseRoute, Match
from starlette.types import Receive, Scope, Send

from unswayed.api import problems

# Modules of this package, in the order in which a request tries them.
NAMES = (
    *("proposals", "runs", "events", "snapshots", "files", "projects", "orgs"),
    *("councils", "debates", "catalog", "track_record", "openai"),
)


@cache
def loaded(name: str) -> BaseRoute:
    """Shared by a process's applications, since preparing it takes longer than most calls."""
    refusal = {
        "description": "A refusal. Its `detail` names the cause.",
        "content": {problems.MEDIA_TYPE: {"schema": problems.Problem.model_json_schema()}},
    }
    outer = APIRouter(responses={"4XX": refusal}, generate_unique_id_function=lambda r: r.name)
    outer.include_router(import_module(f"unswayed.api.{name}").router)
    [included] = outer.routes
    return included


class OnFirstUse(BaseRoute):
    def __init__(self, name: str) -> None:
        self._name = name

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return loaded(self._name).matches(scope)

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        await loaded(self._name).handle(scope, receive, send)
