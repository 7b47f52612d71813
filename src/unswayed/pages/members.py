"""The roster. An instance admin reaches another organisation's with `?org=`."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response

from unswayed.notify import mail
from unswayed.orgs import agents
from unswayed.orgs import service as orgs
from unswayed.orgs.callers import Caller
from unswayed.orgs.resources import Agent, AgentChange, Invitation, NewAgent, OrgChange
from unswayed.pages.forms import Form, body
from unswayed.pages.visits import AdminVisit, Visitor, every
from unswayed.store.paging import Paging

router = APIRouter(prefix="/admin/members")


def _host(visit: AdminVisit, org: str | None = None) -> Caller:
    return orgs.visiting(visit.me, org)


Host = Annotated[Caller, Depends(_host)]


@router.get("")
def members(visit: AdminVisit, me: Host, mail_after: str | None = None) -> Response:
    return visit.page(
        "admin/members.html",
        page=agents.listing(me, visit.paging),
        org=me.org,
        mails=mail.history(me, Paging(visit.paging.limit, mail_after)),
        names={agent.id: agent.name for agent in every(agents.listing, me)},
    )


@router.post("/sign-on")
def save_sign_on(visit: AdminVisit, me: Host, sent: Form) -> Response:
    rows = zip(*map(sent.texts, ("domain", "group", "role")), strict=False)
    rules = [
        {"domain": domain.strip() or None, "group": group.strip() or None, "role": role}
        for domain, group, role in rows
    ]
    orgs.change(visit.me, me.org.id, body(OrgChange, sign_on=rules))
    return sent.done(f"/admin/members?org={me.org.id}", "Saved.")


@router.post("")
def add_member(visit: AdminVisit, me: Host, sent: Form) -> Response:
    new = body(NewAgent, name=sent.text("name"), **sent.filled("kind", "role", "email"))
    added = mail.add_agent(me, new)
    link = agents.invite(me, added.id, _server(visit)) if added.kind == "person" else None
    return _secrets(visit, added, added.key, link)


@router.post("/{id}")
def change_member(me: Host, id: str, sent: Form) -> Response:
    address = {"email": sent.optional("email")} if sent.ticked("email") else {}
    change = body(AgentChange, **sent.filled("role", "active"), **address)
    needs_key = agents.change(me, id, change).kind != "model" and change.active
    notice = "Activated. They need a new key or sign-in link." if needs_key else "Saved."
    return sent.stay(f"/admin/members?org={me.org.id}", notice)


@router.post("/{id}/invite")
def invite_member(visit: AdminVisit, me: Host, id: str, sent: Form) -> Response:
    link = mail.invite(me, id, _server(visit))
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


def _server(visit: Visitor) -> str:
    return str(visit.request.base_url).rstrip("/")


def _secrets(visit: Visitor, agent: Agent, key: str | None, link: Invitation | None) -> Response:
    return visit.page("admin/secrets.html", agent=agent, key=key, link=link)
