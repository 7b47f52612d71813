"""The MCP servers that the operator's file names. Errors hold none of a server's own words."""

import asyncio
import json
import logging
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unswayed.config import ToolServer

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult, Tool

log = logging.getLogger(__name__)

_LONGEST_DESCRIPTION = 2000


class ToolFailed(Exception):
    """Everyone can read the message."""


class Connection:
    """Held by a task of its own, since the library must be left in the task that entered it."""

    def __init__(self, name: str, server: ToolServer) -> None:
        self._name, self._server = f"The tool server [tools.{name}]", server
        self._holder: asyncio.Task[None] | None = None
        self._settled, self._closing = asyncio.Event(), asyncio.Event()
        self._client: Client | None = None
        self._tools: dict[str, Tool] = {}
        self._failure = f"{self._name} has stopped."

    def open(self) -> None:
        """Begins to connect, unless it has."""
        self._holder = self._holder or asyncio.create_task(self._hold())

    async def describe(self, tool: str) -> tuple[str, dict[str, Any]]:
        """Its description and the schema of its arguments."""
        await self._settle()
        if not self._tools:
            raise ToolFailed(self._failure)
        found = self._tools[tool]
        return (found.description or tool)[:_LONGEST_DESCRIPTION], found.input_schema

    async def call(self, tool: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        """What the tool returned, and whether that is an error."""
        await self._settle()
        if self._client is None:
            raise ToolFailed(self._failure)
        from mcp import MCPError

        try:
            async with asyncio.timeout(self._server.timeout):
                result = await self._client.call_tool(tool, arguments)
        except MCPError as refusal:
            log.warning("%s gave an error for a call (code %s).", self._name, refusal.code)
            return refusal.message, True
        except Exception as error:
            cause = self._late if isinstance(error, TimeoutError) else f"{self._name} failed."
            log.warning("%s", cause)
            raise ToolFailed(cause) from None
        return _text(result), bool(result.is_error)

    async def aclose(self) -> None:
        if self._holder:
            self._closing.set()
            if not self._settled.is_set():
                self._holder.cancel()
            _, stuck = await asyncio.wait([self._holder], timeout=min(self._server.timeout, 10))
            for holder in stuck:
                holder.cancel()

    @property
    def _late(self) -> str:
        return f"{self._name} did not answer in {self._server.timeout:g} s."

    async def _settle(self) -> None:
        self.open()
        await self._settled.wait()

    async def _hold(self) -> None:
        try:
            await asyncio.to_thread(import_module, "mcp")
            async with asyncio.timeout(self._server.timeout) as deadline, self._connect() as client:
                tools = await _listed(client)
                deadline.reschedule(None)
                if absent := [tool for tool in self._server.offer if tool not in tools]:
                    self._failure = (
                        f"{self._name} has no tool {absent[0]}. "
                        f"Its offer can list: {', '.join(tools)[:500] or 'none'}."
                    )
                    return
                self._client, self._tools = client, tools
                self._settled.set()
                await self._closing.wait()
        except ToolFailed as failure:
            self._failure = str(failure)
        except TimeoutError:
            self._failure = f"{self._late} See that it runs, or raise its timeout."
        except Exception:
            self._failure = f"{self._name} " + (
                "could not be reached, or refused. Check its url and key_variable."
                if self._server.url
                else "could not be started, or stopped. Run its command by hand to see why."
            )
        finally:
            self._client = None
            self._settled.set()

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator["Client"]:
        import httpx2
        from mcp import Client, StdioServerParameters, stdio_client
        from mcp.client.streamable_http import streamable_http_client

        server = self._server
        async with AsyncExitStack() as held:
            if server.command:
                program, *args = server.command
                env = {name: self._variable(name) for name in server.env}
                # In a checkout, `npx` or `python -m` would run what the checkout holds.
                how = StdioServerParameters(command=program, args=args, env=env, cwd=Path.home())
                # Its error output may repeat what a seat asked.
                transport = stdio_client(how, held.enter_context(Path(os.devnull).open("w")))  # noqa: SIM115
            else:
                key = server.key_variable and self._variable(server.key_variable)
                is_local = httpx2.URL(str(server.url)).host in ("localhost", "127.0.0.1", "::1")
                http = await asyncio.to_thread(
                    httpx2.AsyncClient,
                    headers={"Authorization": f"Bearer {key}"} if key else None,
                    timeout=None,
                    trust_env=not is_local,
                )
                await held.enter_async_context(http)
                transport = streamable_http_client(str(server.url), http_client=http)
            yield await held.enter_async_context(Client(transport, cache=None))

    def _variable(self, name: str) -> str:
        if not (value := os.environ.get(name)):
            raise ToolFailed(f"{self._name} needs the variable {name}. Set it.")
        return value


async def fault(name: str, server: ToolServer) -> str | None:
    """Why seats could not use this server, if so. It calls no tool."""
    connection = Connection(name, server)
    try:
        await connection.describe(server.offer[0])
    except ToolFailed as failure:
        return str(failure)
    finally:
        await connection.aclose()
    return None


async def _listed(client: "Client") -> dict[str, "Tool"]:
    tools: dict[str, Tool] = {}
    cursor = None
    while True:
        page = await client.list_tools(cursor=cursor)
        tools |= {tool.name: tool for tool in page.tools}
        if not (cursor := page.next_cursor):
            return tools


def _text(result: "CallToolResult") -> str:
    texts = [
        getattr(getattr(block, "resource", block), "text", None)
        or str(getattr(block, "uri", f"[A part that is not text: {block.type}.]"))
        for block in result.content
    ]
    if not texts and result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    return "\n\n".join(texts) or "The tool returned nothing."
