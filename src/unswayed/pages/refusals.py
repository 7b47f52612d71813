"""A refusal outside the API is a page that says what to do next."""

from typing import Any
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException

from unswayed.api import problems
from unswayed.errors import Unauthorized, Unavailable, UnswayedError
from unswayed.pages.forms import is_scripted
from unswayed.pages.rendering import render

_FOR_PROGRAMS = ("api", "v1", "mcp", "healthz", "openapi.json", "live", ".well-known")


def install(app: FastAPI) -> None:
    for kind in (UnswayedError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _before(app.exception_handlers[kind]))


def _before(usual: Any) -> Any:
    async def answer(request: Request, error: Exception) -> Any:
        # A form's script shows the API's problem document beside the field at fault.
        if is_scripted(request) or request.url.path.split("/")[1] in _FOR_PROGRAMS:
            return await usual(request, error)
        try:
            return await _page(request, error)
        except Unavailable as broken:
            return await usual(request, broken)

    return answer


async def _page(request: Request, error: Exception) -> Response:
    is_browsing = request.method == "GET" and "authorization" not in request.headers
    if isinstance(error, Unauthorized) and is_browsing:
        here = f"{request.url.path}?{request.url.query}".rstrip("?")
        return RedirectResponse(
            "/login" if here == "/" else f"/login?{urlencode({'next': here})}", 303
        )
    answer = await problems.answer(request, error)
    problem = problems.Problem.model_validate_json(bytes(answer.body))
    return render(
        "refusal.html", problem.status, problem=problem, was_form=request.method == "POST"
    )
