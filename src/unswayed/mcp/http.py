"""MCP over HTTP. It keeps no session, so each request needs its key, and any server can take it."""

import asyncio
from urllib.parse import urlsplit

from fastapi import FastAPI, Request
from fastapi.security.utils import get_authorization_scheme_param
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import Receive, Scope, Send

from unswayed.api.access import address_of, gate_of
from unswayed.api.problems import problem
from unswayed.client import AsyncClient
from unswayed.client.local import InProcess
from unswayed.mcp.server import Server

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


class HttpEndpoint:
    def __init__(self, app: FastAPI, public_url: str | None) -> None:
        self._app = app
        public = urlsplit(public_url or "")
        self._hosts = {public.hostname or "localhost", *(host.strip("[]") for host in _LOOPBACK)}
        origins = [f"http://{host}:*" for host in _LOOPBACK]
        origins += [f"{public.scheme}://{public.netloc}"] if public_url else []
        server = Server()
        server.streamable_http_app(
            stateless_http=True,
            json_response=True,
            json_cancel_on_disconnect=True,
            # The host is checked below, where the refusal can name its remedy.
            transport_security=TransportSecuritySettings(
                validate_host=False, allowed_origins=origins
            ),
        )
        self.sessions = server.session_manager

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        if request.url.hostname not in self._hosts:
            cause = (
                "MCP does not answer under this host. Set the server's UNSWAYED_PUBLIC_URL to it."
            )
            return await problem(421, cause)(scope, receive, send)
        scheme, key = get_authorization_scheme_param(request.headers.get("authorization"))
        key = key if scheme.lower() == "bearer" else ""
        await asyncio.to_thread(gate_of(request).admit, key, address_of(request))
        request.state.client = AsyncClient(connection=InProcess(self._app, key))
        return await self.sessions.handle_request(scope, receive, send)
