"""Official MCP clients, as agents hold them."""

import sys
from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


class Agent:
    def __init__(self, client):
        self.client = client

    async def ok(self, tool, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    async def refused(self, tool, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text


@asynccontextmanager
async def over_http(url, key, **options):
    headers = {"Authorization": f"Bearer {key}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, verify=False) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http), **options) as client,
    ):
        yield Agent(client)


@asynccontextmanager
async def over_stdio(env):
    command = StdioServerParameters(command=sys.executable, args=["-m", "unswayed", "mcp"], env=env)
    async with Client(command) as client:
        yield Agent(client)
