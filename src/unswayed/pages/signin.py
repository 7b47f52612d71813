"""Signing in with a key or a one-time link, and out again."""

import re
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from unswayed.api.access import address_of, gate_of
from unswayed.errors import Invalid, Unauthorized, UnswayedError
from unswayed.orgs import first_sign_in, keys
from unswayed.orgs.callers import Caller
from unswayed.pages import forgery
from unswayed.pages.forms import AnonymousForm, Form
from unswayed.pages.rendering import render
from unswayed.pages.visits import COOKIE, Visit

router = APIRouter()

# A browser reads `//host`, `/\host` and `/<tab>/host` as another site.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


@router.get("/login")
def login(request: Request, token: str = "", next: str = "/") -> Response:
    """Reading a link spends nothing, since chat apps fetch it for a preview. Its page posts it."""
    present, invited = _present(request), None
    if token:
        try:
            invited = gate_of(request).admit(token, address_of(request), "link")
        except Unauthorized as error:
            if not present:
                return refused(request, error, next)
    if present and not invited:
        return RedirectResponse(own(next), 303)
    return _page(request, 200, next, link=token, invited=invited, present=present, refused=None)


def refused(request: Request, error: UnswayedError, next: str) -> Response:
    return _page(request, error.status, next, invited=None, refused=error.detail)


def _page(request: Request, status: int, next: str, **values: object) -> Response:
    has_sign_on = bool(gate_of(request).instance.settings.oidc_issuer)
    return render("login.html", status, next=own(next), token="", has_sign_on=has_sign_on, **values)


@router.post("/login")
def sign_in(request: Request, sent: AnonymousForm) -> Response:
    forgery.check(request)
    gate, link = gate_of(request), sent.optional("token")
    secret = link or sent.optional("key")
    if not secret:
        raise Invalid("Paste your key. It begins with uns_.", field="key")
    try:
        caller = gate.admit(secret, address_of(request), "link" if link else "key")
        cookie = keys.sign_in(gate.instance, secret, "link" if link else "key")
    except Unauthorized as error:
        raise Unauthorized(error.detail, field="key") from None
    first_sign_in.record(caller)
    return signed_in(request, sent.done(own(sent.text("next"))), cookie)


def signed_in(request: Request, response: Response, cookie: str) -> Response:
    """The browser's earlier sign-in ends."""
    if earlier := request.cookies.get(COOKIE):
        keys.sign_out(gate_of(request).instance, earlier)
    set_cookie(request, response, COOKIE, cookie, int(keys.LIFETIMES["browser"].total_seconds()))
    return response


def set_cookie(request: Request, response: Response, name: str, value: str, seconds: int) -> None:
    address = gate_of(request).instance.settings.public_url or str(request.url)
    response.set_cookie(
        name, value, seconds, httponly=True, samesite="lax", secure=address.startswith("https:")
    )


@router.post("/logout")
def sign_out(visit: Visit, sent: Form) -> Response:
    keys.sign_out(visit.me.directory, visit.secret)
    response = sent.done("/login", "You have signed out.")
    response.delete_cookie(COOKIE)
    return response


def _present(request: Request) -> Caller | None:
    if cookie := request.cookies.get(COOKIE):
        with suppress(Unauthorized):
            return gate_of(request).admit(cookie, address_of(request), "browser")
    return None


def own(path: str) -> str:
    return path if _OWN_PATH.fullmatch(path) else "/"
