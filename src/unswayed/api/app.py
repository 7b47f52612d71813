"""The API as an ASGI application."""

import asyncio
from importlib.metadata import version
from urllib.parse import urlsplit

import sqlalchemy as sa
from fastapi import FastAPI

from unswayed.api import problems, routers
from unswayed.api.access import Gate, Keyless
from unswayed.api.guard import Guard
from unswayed.api.openai_errors import OpenAIErrors
from unswayed.api.subpath import UnderPath
from unswayed.api.tracing import Traced
from unswayed.instance.instance import Instance
from unswayed.store import outages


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
    load = routers.OnFirstUse if instance.is_command else routers.loaded
    app.router.routes.extend(map(load, routers.NAMES))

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
