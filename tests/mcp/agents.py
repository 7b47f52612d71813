"""Official MCP clients, as agents hold them."""

import json
import re
import sys
from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


class Agent:
    """Every result that it gets, refusals too, must be under 8,000 characters."""

    def __init__(self, client):
        self.client = client

    async def call(self, tool, arguments):
        result = await self.client.call_tool(tool, arguments)
        texts = sum(len(block.text) for block in result.content)
        assert texts + len(json.dumps(result.structured_content)) < 8000, tool
        assert len(result.model_dump_json()) < 8000, tool
        return result

    async def ok(self, tool, /, **arguments):
        result = await self.call(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content or [block.text for block in result.content]

    async def refused(self, tool, /, **arguments):
        result = await self.call(tool, arguments)
        assert result.is_error
        return result.content[0].text

    async def read(self, id, part):
        head, text = await self.ok("read", id=id, part=part)
        while more := re.search(r"with page (\d+)", head):
            head, page = await self.ok("read", id=id, part=part, page=int(more[1]))
            text += page
        return text

    async def read_all(self, id):
        parts = (await self.ok("wait", id=id, seconds=0))["parts"]
        return "\n".join([await self.read(id, part) for part in parts])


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
