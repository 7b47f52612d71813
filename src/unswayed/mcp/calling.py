"""On whose behalf a tool acts."""

from typing import Any

from mcp.server.mcpserver import Context

from unswayed.client import AsyncClient
from unswayed.errors import Unauthorized

Call = Context[Any, Any]


def client_of(call: Call) -> AsyncClient:
    """Over HTTP that of the request's key, and over stdio that of the process."""
    context = call.request_context
    client: AsyncClient = (
        context.request.state.client if context.request else context.lifespan_context
    )
    return client


def needs_key(to: str) -> Unauthorized:
    return Unauthorized(
        f"You need a key of your own to {to}. Ask a person to run `unswayed agent add NAME "
        "--kind external`, and to set UNSWAYED_KEY in this MCP server's environment."
    )
