"""Single sign-on, as the browser goes through it."""

import asyncio
import base64
import hmac

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from unswayed.api.access import gate_of
from unswayed.errors import Unauthorized, Unavailable
from unswayed.orgs import sign_on
from unswayed.pages import oidc, signin
from unswayed.pages.rendering import render
from unswayed.text.showing import one_line

router = APIRouter(prefix="/login/sso")

_COOKIE, _SECONDS = "unswayed_sign_on", 600


class Visit(oidc.Attempt):
    next: str
    org: str | None


@router.get("")
async def begin(request: Request, next: str = "/", org: str | None = None) -> Response:
    try:
        url, attempt = await oidc.begin(gate_of(request).instance.settings, _callback(request))
    except (Unauthorized, Unavailable) as error:
        return signin.refused(request, error, next)
    kept = Visit(**dict(attempt), next=signin.own(next[:1000]), org=org and org[:100])
    response = RedirectResponse(url, 303)
    value = base64.urlsafe_b64encode(kept.model_dump_json().encode()).decode()
    signin.set_cookie(request, response, _COOKIE, value, _SECONDS)
    return response


@router.get("/callback")
async def finish(request: Request, state: str = "", code: str = "", error: str = "") -> Response:
    gate, next = gate_of(request), "/"
    try:
        visit = _begun_here(request, state)
        next = visit.next
        if error or not code:
            raise Unauthorized(f"The provider did not sign you in: {one_line(error, 100)}.")
        person = await oidc.finish(gate.instance.settings, _callback(request), visit, code)
        response = await asyncio.to_thread(_admit, request, person, visit)
    except (Unauthorized, Unavailable) as refusal:
        response = signin.refused(request, refusal, next)
    response.delete_cookie(_COOKIE)
    return response


def _begun_here(request: Request, state: str) -> Visit:
    try:
        visit = Visit.model_validate_json(base64.urlsafe_b64decode(request.cookies[_COOKIE]))
    except (KeyError, ValueError):
        visit = None
    if visit and hmac.compare_digest(visit.state.encode(), state.encode()):
        return visit
    raise Unauthorized(
        "This sign-in has the wrong state: it was not begun in this browser, or took over ten "
        "minutes. Begin again."
    )


def _admit(request: Request, person: sign_on.Person, visit: Visit) -> Response:
    """Any organisation's admin may name an address, so a person whom several take chooses."""
    directory = gate_of(request).instance
    offered = sign_on.orgs_for(directory, person)
    chosen = [org for org in offered if org.id == visit.org] or offered
    if len(chosen) > 1:
        return render("choose_org.html", orgs=chosen, next=visit.next, token="")
    cookie = sign_on.sign_in(directory, person, chosen[0])
    return signin.signed_in(request, RedirectResponse(signin.own(visit.next), 303), cookie)


def _callback(request: Request) -> str:
    server = gate_of(request).instance.settings.public_url or str(request.base_url).rstrip("/")
    return f"{server}/login/sso/callback"
