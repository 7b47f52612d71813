"""A span for each request. It names the route, since a path or a query may hold a secret."""

from http import HTTPMethod

from opentelemetry import propagate, trace
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from unswayed import traces


class Traced:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] == "/healthz":
            return await self._app(scope, receive, send)
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "_OTHER"
        headers = Headers(scope=scope)
        parent = propagate.extract(headers) if "traceparent" in headers else None
        facts: dict[str, traces.Fact] = {"http.request.method": method}
        with traces.activity(method, facts, trace.SpanKind.SERVER, parent) as request:

            async def noted(message: Message) -> None:
                if status := message.get("status"):
                    facts["http.response.status_code"], request.failed = status, status >= 500
                await send(message)

            try:
                return await self._app(scope, receive, noted)
            finally:
                plain = "/mcp" if scope["path"] == "/mcp" else None
                facts["http.route"] = route = getattr(scope.get("route"), "path_format", plain)
                request.name = f"{method} {route or ''}".strip()
