"""Serves under the path of `UNSWAYED_PUBLIC_URL`, whether or not the proxy takes that path off.

All other code writes its addresses from the root, and they get the path here.
"""

import re

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# A quotation mark in anyone's text is escaped, so only our own markup can match.
_ADDRESS = re.compile(rb'( (?:href|src|action|hx-post|data-asks|data-seating)=")/(?!/)')
_HEADERS = {
    "location": re.compile(r"^()/(?!/)"),
    "hx-redirect": re.compile(r"^()/(?!/)"),
    "link": re.compile(r"^(<\w+://[^/]+)/"),
    "set-cookie": re.compile(r"(; Path=)/"),
}


class UnderPath:
    def __init__(self, app: ASGIApp, path: str) -> None:
        self._app, self._path = app, path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if f"{scope['path']}/".startswith(f"{self._path}/"):
            scope = {**scope, "path": scope["path"].removeprefix(self._path) or "/"}
        is_page = False

        async def with_path(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                message["headers"] = [self._header(*pair) for pair in message["headers"]]
                headers = MutableHeaders(scope=message)
                if is_page := headers.get("content-type", "").startswith("text/html"):
                    del headers["content-length"]
            elif is_page:
                root = f"{self._path}/".encode()
                message["body"] = _ADDRESS.sub(lambda at: at[1] + root, message.get("body", b""))
            await send(message)

        return await self._app(scope, receive, with_path)

    def _header(self, name: bytes, value: bytes) -> tuple[bytes, bytes]:
        if pattern := _HEADERS.get(name.decode().lower()):
            text = pattern.sub(lambda at: f"{at[1]}{self._path}/", value.decode("latin-1"))
            return name, text.encode("latin-1")
        return name, value
