"""What `doctor` checks of the MCP servers that the operator's file names."""

from collections.abc import AsyncIterator

from unswayed.instance.findings import Finding, failed, ok
from unswayed.runs import tool_servers
from unswayed.settings import Settings


async def examine(settings: Settings) -> AsyncIterator[Finding]:
    """Starts or reaches each server and lists its tools. It calls none."""
    for name, server in settings.file.tools.items():
        check = f"tools.{name}"
        if cause := await tool_servers.fault(name, server):
            remedy = "Mend that entry or remove it. Until then, every seat that takes tools fails."
            yield failed(check, cause, remedy)
        else:
            yield ok(check, f"It answers, and seats are offered {', '.join(server.offer)}.")
