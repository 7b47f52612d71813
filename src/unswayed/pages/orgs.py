from fastapi import APIRouter, Response

from unswayed.api.orgs import download_audit_log
from unswayed.catalog import service as catalog
from unswayed.orgs import agents, audit_log, service
from unswayed.orgs.resources import NewOrg, OrgChange
from unswayed.pages.choices import Choices
from unswayed.pages.forms import Form, Sent, body
from unswayed.pages.visits import AdminVisit, every
from unswayed.runs import headers

router = APIRouter(prefix="/admin")


@router.get("")
def dashboard(visit: AdminVisit) -> Response:
    me = visit.me
    return visit.page(
        "admin/dashboard.html",
        org=service.own(me),
        members=every(agents.listing, me),
        choices=Choices(me),
        problems=catalog.problems(me.settings) if me.agent.instance_admin else [],
    )


@router.post("/panel")
def save_panel(visit: AdminVisit, sent: Form) -> Response:
    change = body(OrgChange, default_models=sent.lines("default_models"))
    service.change(visit.me, visit.me.org.id, change)
    return sent.stay("/admin", "Saved.")


@router.get("/costs")
def costs(visit: AdminVisit) -> Response:
    return visit.page(
        "admin/costs.html",
        page=headers.costs(visit.me, visit.paging),
        choices=Choices(visit.me),
    )


@router.post("/costs/{id}/delete")
def delete_unread(visit: AdminVisit, id: str, sent: Form) -> Response:
    headers.delete(visit.me, id)
    return sent.stay("/admin/costs", "It is deleted.")


@router.get("/audit-log")
def audit_entries(visit: AdminVisit) -> Response:
    return visit.page("admin/audit_log.html", page=audit_log.listing(visit.me, visit.paging))


@router.get("/audit-log.csv")
def audit_log_as_csv(visit: AdminVisit) -> Response:
    return download_audit_log(visit.me)


@router.get("/orgs")
def organisations(visit: AdminVisit) -> Response:
    return visit.page("admin/orgs.html", page=service.listing(visit.me, visit.paging))


@router.post("/orgs")
def new_organisation(visit: AdminVisit, sent: Form) -> Response:
    org = service.add(visit.me, body(NewOrg, id=sent.text("slug").strip(), **_limits(sent)))
    return sent.done(f"/admin/members?org={org.id}", "Now add its first admin.")


@router.post("/orgs/{id}")
def save_limits(visit: AdminVisit, id: str, sent: Form) -> Response:
    service.change(visit.me, id, body(OrgChange, **_limits(sent)))
    return sent.stay("/admin/orgs", "Saved.")


def _limits(sent: Sent) -> dict[str, object]:
    models = [] if sent.ticked("no_models") else sent.lines("allowed_models")
    return {
        "allowed_models": models,
        "default_models": sent.lines("default_models"),
        "monthly_budget": sent.optional("monthly_budget"),
    }
