"""Refuses a request that is too large, or not text, and lets a client leave at any point."""

from anyio import BrokenResourceError
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from unswayed.api.problems import problem
from unswayed.snapshots.archive import MAX_PACKED
from unswayed.text.files import MAX_BYTES

MAX_BODY = 2 * 1024 * 1024
# Room for the form around a file.
MAX_UPLOAD = MAX_BYTES + 256 * 1024


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            refused = problem(422, "The address holds U+0000, which is not text.")
            return await refused(scope, receive, send)

        headers = Headers(scope=scope)
        takes_files = scope["path"] == "/api/files" or not scope["path"].startswith("/api/")
        is_upload = takes_files and headers.get("content-type", "").startswith("multipart/")
        limit = MAX_UPLOAD if is_upload else MAX_BODY
        if scope["path"] == "/api/snapshots":
            is_upload, limit = True, MAX_PACKED
        cause = f"The {'upload' if is_upload else 'body'} is past the limit of {limit >> 20} MB"
        if int(headers.get("content-length", 0)) > limit:
            return await problem(413, f"{cause}.")(scope, receive, send)

        received, has_left = 0, False

        async def counted() -> Message:
            nonlocal received, has_left
            message = await receive()
            has_left |= message["type"] == "http.disconnect"
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, cause)
            return message

        try:
            await self._app(scope, counted, send)
        except* (BrokenResourceError, ClientDisconnect):
            # FastAPI raises the first if events were on their way to a reader who left.
            if not has_left:
                raise
