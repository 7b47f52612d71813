"""Requests to an Ollama server, and what it says of a model."""

import re
from typing import Any

import anyio
import httpx2
from pydantic import BaseModel, ValidationError

from unswayed.models.features import Features
from unswayed.models.names import Address
from unswayed.models.reply_size import ReplySize, TooLong

PATIENCE_SECONDS = 20
# A description holds the model's licence and lists its tensors. This allows 8 MB.
_MOST_TOKENS = 2**16
_TEMPERATURE = re.compile(r"^temperature\s+(\d+(?:\.\d+)?)\s*$", re.MULTILINE)


class _Shown(BaseModel):
    model_info: dict[str, Any] | None = None
    capabilities: list[str] | None = None
    parameters: str = ""
    remote_host: str = ""


class _Running(BaseModel):
    name: str
    context_length: int = 0


class _AllRunning(BaseModel):
    models: list[_Running]


class Api:
    def __init__(self, http: httpx2.AsyncClient, address: Address) -> None:
        self.http, self.address = http, address

    def request(self, route: str, body: dict[str, Any] | None = None) -> httpx2.Request:
        return self.http.build_request(
            "GET" if body is None else "POST",
            f"{self.address.url.removesuffix('/v1')}/api/{route}",
            json=body,
            headers={"Authorization": f"Bearer {self.address.key}"} if self.address.key else None,
        )

    async def features(self, name: str) -> Features | None:
        """None if it has no such model, is down, or is behind a proxy that passes only `/v1`."""
        try:
            shown = _Shown.model_validate_json(await self._read("show", {"model": name}))
        except ValidationError:
            return None
        if not shown.model_fields_set:
            return None
        features = Features(sets_window=True, may_cut_prompt=False)
        sizes = shown.model_info or {}
        windows = [
            size for key, size in sizes.items() if re.fullmatch(r"[^.]+\.context_length", key)
        ]
        if windows and isinstance(windows[0], int) and windows[0] > 0:
            features["context_window"] = windows[0]
        if shown.capabilities is not None:
            features["supports_thinking"] = "thinking" in shown.capabilities
            if "tools" not in shown.capabilities:
                features["supports_tools"] = False
        if own := _TEMPERATURE.search(shown.parameters):
            features["default_temperature"] = float(own[1])
        # Ollama's cloud takes a schema, and ignores it.
        if shown.remote_host or self.address.host == "ollama.com":
            features["supports_json_schema_output"] = False
        return features

    async def loaded_window(self, name: str) -> int | None:
        """The window that the model runs with now: 0 if it is not loaded, None if unknown."""
        try:
            running = _AllRunning.model_validate_json(await self._read("ps")).models
        except ValidationError:
            return None
        names = (name.lower(), f"{name.lower()}:latest")
        return next((one.context_length or None for one in running if one.name.lower() in names), 0)

    async def _read(self, route: str, body: dict[str, Any] | None = None) -> bytes:
        try:
            with (
                anyio.fail_after(PATIENCE_SECONDS),
                ReplySize(_MOST_TOKENS, streamed=False).watching(),
            ):
                response = await self.http.send(self.request(route, body))
        except (httpx2.HTTPError, TimeoutError, TooLong):
            return b""
        return response.content if response.is_success else b""
