from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import StreamingResponse

from unswayed.api.access import Me
from unswayed.api.lists import Pager
from unswayed.notify import mail
from unswayed.notify.resources import Delivery
from unswayed.orgs import agents, audit_log, service
from unswayed.orgs.callers import Caller
from unswayed.orgs.resources import (
    Agent,
    AgentChange,
    AgentWithKey,
    AuditEntry,
    Invitation,
    NewAgent,
    NewOrg,
    OrgChange,
    OrgWithSpend,
    OwnChange,
)

router = APIRouter(prefix="/api", tags=["organisations and agents"])


def _visitor(
    me: Me,
    org: Annotated[str | None, Query(description="Another organisation: instance admins.")] = None,
) -> Caller:
    return service.visiting(me, org)


Visitor = Annotated[Caller, Depends(_visitor)]


@router.get("/orgs")
def list_orgs(me: Me, pager: Pager) -> list[OrgWithSpend]:
    return pager.items(service.listing(me, pager.paging))


@router.post("/orgs", status_code=201)
def add_org(me: Me, new: NewOrg) -> OrgWithSpend:
    return service.add(me, new)


@router.patch("/orgs/{id}")
def change_org(me: Me, id: str, change: OrgChange) -> OrgWithSpend:
    return service.change(me, id, change)


@router.get("/me")
def get_me(me: Me) -> Agent:
    """The agent that this key belongs to."""
    return me.agent


@router.patch("/me")
def change_me(me: Me, change: OwnChange) -> Agent:
    return agents.change_own(me, change)


@router.get("/mail")
def list_mail(me: Visitor, pager: Pager) -> list[Delivery]:
    """Each mail's kind and reader, with the cause if it failed. Admins only."""
    return pager.items(mail.history(me, pager.paging))


@router.get("/audit-log")
def list_audit_log(me: Visitor, pager: Pager) -> list[AuditEntry]:
    """The newest first. Admins only."""
    return pager.items(audit_log.listing(me, pager.paging))


@router.get("/audit-log.csv", response_class=StreamingResponse)
def download_audit_log(me: Visitor) -> StreamingResponse:
    saving = {"Content-Disposition": 'attachment; filename="audit-log.csv"'}
    return StreamingResponse(audit_log.as_csv(me), 200, saving, "text/csv")


@router.get("/agents")
def list_agents(me: Visitor, pager: Pager) -> list[Agent]:
    return pager.items(agents.listing(me, pager.paging))


@router.post("/agents", status_code=201)
def add_agent(me: Visitor, new: NewAgent) -> AgentWithKey:
    return mail.add_agent(me, new)


@router.patch("/agents/{id}")
def change_agent(me: Visitor, id: str, change: AgentChange) -> Agent:
    return agents.change(me, id, change)


# An agent's name may stand for its id, and may hold a slash.
@router.post("/agents/{id:path}/key", status_code=201)
def renew_key(me: Visitor, id: str) -> AgentWithKey:
    """Makes a new key. The old one stops working, and so do its sign-ins."""
    return agents.renew_key(me, id)


@router.delete("/agents/{id:path}/key", status_code=204)
def revoke_key(me: Visitor, id: str) -> None:
    agents.revoke_key(me, id)


@router.post("/agents/{id:path}/invite", status_code=201)
def invite(me: Visitor, id: str, request: Request) -> Invitation:
    """Makes a sign-in link that works once. A person with an address is mailed one too."""
    return mail.invite(me, id, str(request.base_url).rstrip("/"))
