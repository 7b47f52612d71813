"""The roster. An instance admin reaches another organisation's with `?org=`."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response

from unswayed.orgs import agents
from unswayed.orgs import service as orgs
from unswayed.orgs.callers import Caller
from unswayed.orgs.resources import Agent, AgentChange, NewAgent
from unswayed.pages.forms import Form, body
from unswayed.pages.visits import AdminVisit, Visitor

router = APIRouter(prefix="/admin/members")


def _host(visit: AdminVisit, org: str | None = None) -> Caller:
    return orgs.visiting(visit.me, org)


Host = Annotated[Caller, Depends(_host)]


@router.get("")
def members(visit: AdminVisit, me: Host) -> Response:
    return visit.page("admin/members.html", page=agents.listing(me, visit.paging), org=me.org)


@router.post("")
def add_member(visit: AdminVisit, me: Host, sent: Form) -> Response:
    added = agents.add(me, body(NewAgent, name=sent.text("name"), **sent.filled("kind", "role")))
    link = _link(visit, me, added.id) if added.kind == "person" else None
    return _secrets(visit, added, added.key, link)


@router.post("/{id}")
def change_member(me: Host, id: str, sent: Form) -> Response:
    change = body(AgentChange, **sent.filled("role", "active"))
    needs_key = agents.change(me, id, change).kind != "model" and change.active
    notice = "Activated. They need a new key or sign-in link." if needs_key else "Saved."
    return sent.stay(f"/admin/members?org={me.org.id}", notice)


@router.post("/{id}/invite")
def invite_member(visit: AdminVisit, me: Host, id: str, sent: Form) -> Response:
    link = _link(visit, me, id)
    with me.tenant.read() as tx:
        agent = agents.find(tx, id)
    return _secrets(visit, agent, None, link)


@router.post("/{id}/renew")
def renew(visit: AdminVisit, me: Host, id: str, sent: Form) -> Response:
    renewed = agents.renew_key(me, id)
    return _secrets(visit, renewed, renewed.key, None)


@router.post("/{id}/revoke")
def revoke(me: Host, id: str, sent: Form) -> Response:
    agents.revoke_key(me, id)
    return sent.stay(f"/admin/members?org={me.org.id}", "The key and its sign-ins are revoked.")


def _link(visit: Visitor, me: Caller, id: str) -> object:
    return agents.invite(me, id, str(visit.request.base_url).rstrip("/"))


def _secrets(visit: Visitor, agent: Agent, key: str | None, link: object) -> Response:
    return visit.page("admin/secrets.html", agent=agent, key=key, link=link)
