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


def is_keyless(call: Call) -> bool:
    """Then it acts as the one agent that all such clients of the data folder share."""
    return call.request_context.request is None and not client_of(call)._key


def needs_key(to: str) -> Unauthorized:
    return Unauthorized(
        f"You need a key of your own to {to}. Ask a person to run `unswayed agent add NAME "
        "--kind external`, and to set UNSWAYED_KEY in this MCP server's environment."
    )
