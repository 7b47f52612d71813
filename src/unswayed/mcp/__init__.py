"""The door for agents: the same tools over HTTP and over stdio."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastapi import FastAPI

    from unswayed.instance.instance import Instance


@asynccontextmanager
async def serving(app: "FastAPI", instance: "Instance") -> AsyncIterator[None]:
    """Adds `/mcp` to the application."""
    # Here, so that a stdio client of another machine's server loads no server of its own.
    from unswayed.mcp.http import HttpEndpoint

    endpoint = HttpEndpoint(app, instance.settings.public_url)
    app.add_route("/mcp", endpoint, methods=["POST"], include_in_schema=False)  # type: ignore[arg-type]
    async with endpoint.sessions.run():
        yield
