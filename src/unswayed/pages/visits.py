"""Who is looking at a page, and what every page shows them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from unswayed.api.access import Key, address_of, gate_of
from unswayed.errors import Unauthorized
from unswayed.orgs import agents, keys
from unswayed.orgs.callers import Caller
from unswayed.pages import forgery
from unswayed.pages.rendering import render
from unswayed.proposals import reading
from unswayed.store.paging import Page, Paging

COOKIE = "unswayed"


@dataclass(frozen=True)
class Visitor:
    request: Request
    me: Caller
    secret: str
    kind: keys.KeyKind
    # Read before the page's data, so that its stream misses nothing that comes between.
    last_event: int

    @property
    def paging(self) -> Paging:
        return Paging(30, self.request.query_params.get("after"))

    @property
    def search(self) -> str:
        return self.request.query_params.get("q", "").strip()[:300]

    def name_of(self, agent: str) -> str:
        with self.me.tenant.read() as tx:
            return agents.find(tx, agent).name

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        frame = {
            "request": self.request,
            "me": self.me,
            "may_act": self.me.agent.role != "viewer",
            "token": forgery.token(self.secret),
            "last_event": self.last_event,
            "escalated": reading.count_escalations(self.me),
            "search": self.search,
        }
        return render(template, status, **frame, **values)


def _visitor(request: Request, key: Key) -> Visitor:
    secret = key or request.cookies.get(COOKIE)
    if not secret:
        raise Unauthorized("Sign in to go on.")
    kind: keys.KeyKind = "key" if key else "browser"
    me = gate_of(request).admit(secret, address_of(request), kind)
    with me.tenant.read() as tx:
        return Visitor(request, me, secret, kind, tx.last_event())


Visit = Annotated[Visitor, Depends(_visitor)]


def _admin(visit: Visit) -> Visitor:
    visit.me.must_be_admin("open the configuration")
    return visit


AdminVisit = Annotated[Visitor, Depends(_admin)]


def every(listing: Callable[..., Page[Any]], *arguments: object) -> list[Any]:
    """All pages of a listing, for a choice in a form."""
    page = listing(*arguments, Paging(1000))
    found = page.items
    while page.next:
        page = listing(*arguments, Paging(1000, page.next))
        found += page.items
    return found
