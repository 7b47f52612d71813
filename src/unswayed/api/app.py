"""The API as an ASGI application."""

import asyncio
from functools import cache
from importlib.metadata import version
from urllib.parse import urlsplit

import sqlalchemy as sa
from fastapi import APIRouter, FastAPI
from starlette.routing import BaseRoute

from unswayed.api import (
    catalog,
    councils,
    debates,
    events,
    files,
    openai,
    orgs,
    problems,
    projects,
    proposals,
    runs,
    snapshots,
    track_record,
)
from unswayed.api.access import Gate, Keyless
from unswayed.api.guard import Guard
from unswayed.api.openai_errors import OpenAIErrors
from unswayed.api.subpath import UnderPath
from unswayed.api.tracing import Traced
from unswayed.instance.instance import Instance
from unswayed.store import outages

_REFUSAL = {
    "description": "A refusal. Its `detail` names the cause.",
    "content": {problems.MEDIA_TYPE: {"schema": problems.Problem.model_json_schema()}},
}


@cache
def _routes() -> list[BaseRoute]:
    """Shared by a process's applications, since preparing them takes longer than most calls."""
    router = APIRouter(responses={"4XX": _REFUSAL}, generate_unique_id_function=lambda r: r.name)
    doors = (proposals, projects, debates, councils, files, snapshots, catalog, runs, events, orgs)
    for door in (*doors, track_record, openai):
        router.include_router(door.router)
    return router.routes


def create_app(instance: Instance, *, keyless: Keyless | None = None) -> FastAPI:
    """`keyless` lets in a request with no key: never give that app a port."""
    app = FastAPI(
        title="Unswayed",
        version=version("unswayed"),
        # Both pages would load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        # Its own would record queries and the words of exceptions.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.gate = Gate(instance, keyless)
    app.state.stopping = asyncio.Event()
    for middleware in (Guard, OpenAIErrors, Traced):
        app.add_middleware(middleware)
    if path := urlsplit(instance.settings.public_url or "").path:
        app.add_middleware(UnderPath, path)
    problems.install(app)
    app.router.routes.extend(_routes())

    @app.get("/healthz", tags=["health"], operation_id="health")
    def health() -> dict[str, str]:
        """503, with the cause, if the database does not answer or a disk is full."""
        if not instance.settings.database_url:
            outages.need_room(instance.settings.home)
        outages.need_room(None)
        with instance.database.snapshot() as connection:
            connection.execute(sa.select(1))
        return {"status": "ok"}

    return app
