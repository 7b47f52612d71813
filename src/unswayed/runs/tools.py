"""The tools that a seat is offered: three over a snapshot, and the operator's."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import BaseModel, Field

from unswayed.config import Config
from unswayed.models.calls import ToolSpec
from unswayed.models.replies import clean
from unswayed.runs.tool_servers import Connection, ToolFailed
from unswayed.snapshots.files import MAX_OUTPUT, Snapshot


class ReadFile(BaseModel, extra="forbid"):
    """Read a file of the repository, or a range of its lines. Each line comes with its number."""

    path: str = Field(description="From the repository's root.")
    start: int | None = Field(default=None, description="The first line.")
    end: int | None = Field(default=None, description="The last line.")


class Search(BaseModel, extra="forbid"):
    """Find the lines of the repository that hold a text, as path:line."""

    text: str = Field(description="Literal text, such as a function's name. It is no pattern.")


class ListFiles(BaseModel, extra="forbid"):
    """List the repository's files."""

    path: str | None = Field(default=None, description="A folder. Leave it out for the root.")


# Each is a method of `Snapshot`.
_OVER_A_SNAPSHOT: dict[str, type[BaseModel]] = {
    "read_file": ReadFile,
    "search": Search,
    "list_files": ListFiles,
}


@dataclass(frozen=True)
class Tools:
    snapshot: Snapshot | None
    config: Config
    # Whether a program gets the snapshot as a folder, and reads it with tools of its own.
    as_folder: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.arguments)

    @property
    def arguments(self) -> Mapping[str, type]:
        """The type that each tool takes. A server checks the arguments of its own tools."""
        served = dict.fromkeys(self.config.offered_tools, dict[str, Any])
        return {**(_OVER_A_SNAPSHOT if self.snapshot else {}), **served}


class Toolbox:
    """One seat's use of the tools. It shares no connection, so no seat learns of another's calls.

    A server is reached only when it is needed, so saved steps replay without it.
    """

    def __init__(self, tools: Tools) -> None:
        self._snapshot, self._served = tools.snapshot, tools.config.offered_tools
        self._servers = {name: Connection(name, one) for name, one in tools.config.tools.items()}

    async def specs(self) -> tuple[ToolSpec, ...]:
        """Raises `ToolFailed` if a server cannot give its tools."""
        for server in self._servers.values():
            server.open()
        specs = [_spec(name) for name in _OVER_A_SNAPSHOT] if self._snapshot else []
        for name, (server_name, tool) in self._served.items():
            specs.append(ToolSpec(name, *await self._servers[server_name].describe(tool)))
        return tuple(specs)

    async def call(self, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        """What the tool returned, and whether it failed."""
        if name not in self._served:
            return clean(await asyncio.to_thread(getattr(self._snapshot, name), **arguments)), False
        server, tool = self._served[name]
        try:
            text, failed = await self._servers[server].call(tool, arguments)
        except ToolFailed as failure:
            text, failed = str(failure), True
        if len(text) > MAX_OUTPUT:
            text = f"{text[:MAX_OUTPUT]}\n[Cut here, of {len(text):,} characters. Ask for less.]"
        return clean(text), failed

    async def aclose(self) -> None:
        await asyncio.gather(*(server.aclose() for server in self._servers.values()))


@cache
def _spec(name: str) -> ToolSpec:
    """An optional argument has its plain type, since some servers refuse a union with null."""
    schema = _OVER_A_SNAPSHOT[name].model_json_schema()
    properties = {
        key: {"type": field.get("anyOf", [field])[0]["type"], "description": field["description"]}
        for key, field in schema["properties"].items()
    }
    shape = {"type": "object", "properties": properties, "required": schema.get("required", [])}
    return ToolSpec(name, schema["description"], shape)
