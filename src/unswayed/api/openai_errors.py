"""Under `/v1`, every refusal takes OpenAI's shape, wherever it came from."""

import json
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from unswayed.api.problems import MEDIA_TYPE

_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_CODES = {401: "invalid_api_key", 429: "rate_limit_exceeded", 502: "council_failed"}


def error_body(status: int, detail: str, field: str | None = None) -> dict[str, Any]:
    kind = _TYPES.get(status, "invalid_request_error" if status < 500 else "server_error")
    code = "model_not_found" if (status, field) == (404, "model") else _CODES.get(status)
    return {"error": {"message": detail, "type": kind, "param": field, "code": code}}


class OpenAIErrors:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope.get("path", "").startswith("/v1/"):
            return await self._app(scope, receive, send)
        head: Message = {}

        async def reshaped(message: Message) -> None:
            if (b"content-type", MEDIA_TYPE.encode()) in message.get("headers", ()):
                return head.update(message)
            if head:
                problem, status = json.loads(message["body"]), head["status"]
                body = json.dumps(error_body(status, problem["detail"], problem.get("field")))
                headers = MutableHeaders(scope=head)
                headers.update(
                    {"content-type": "application/json", "content-length": f"{len(body)}"}
                )
                await send({**head, "status": 400 if status == 422 else status})
                message = {**message, "body": body.encode()}
            return await send(message)

        return await self._app(scope, receive, reshaped)
