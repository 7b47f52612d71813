"""Every refusal is a problem document (RFC 9457) whose `detail` names the cause."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from unswayed.errors import Invalid, Unavailable, UnswayedError
from unswayed.text.fields import refusal

MEDIA_TYPE = "application/problem+json"

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "60"}}


class Problem(BaseModel):
    title: str
    status: int
    detail: str
    field: str | None = None


def problem(
    status: int, detail: str, field: str | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, field=field)
    return JSONResponse(
        body.model_dump(exclude_none=True),
        status,
        headers or _HEADERS.get(status),
        media_type=MEDIA_TYPE,
    )


def as_invalid(error: RequestValidationError) -> Invalid:
    faults = list(error.errors())
    if faults[0]["type"] == "json_invalid":
        return Invalid(f"The body is not JSON: {faults[0]['ctx']['error']}.")
    if tuple(faults[0]["loc"]) == ("body",) and faults[0]["type"] != "value_error":
        return Invalid("Send a JSON object as the body, with Content-Type: application/json.")
    return refusal([fault | {"loc": fault["loc"][1:]} for fault in faults])


def upload_failed(error: OSError) -> Unavailable:
    """A large upload waits in a temporary file, whose failure is not the sender's fault."""
    return Unavailable(
        f"The server could not store the upload: {error.strerror}. Check its free disk space."
    )


async def answer(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and isinstance(error.__cause__, OSError):
        error = upload_failed(error.__cause__)
    if isinstance(error, RequestValidationError):
        error = as_invalid(error)
    if isinstance(error, UnswayedError):
        return problem(error.status, error.detail, error.field)
    if isinstance(error, HTTPException):
        status = 422 if error.status_code == 400 else error.status_code
        detail = f"{error.detail}: {request.method} {request.url.path}"
        return problem(status, detail, headers=error.headers)
    return problem(500, "Unswayed met a fault of its own. The server's log says where.")


def install(app: FastAPI) -> None:
    for kind in (UnswayedError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, answer)
