from typing import Any, get_args

from fastapi import APIRouter, Response

from unswayed.pages.choices import Choices
from unswayed.pages.forms import Form, Sent, body
from unswayed.pages.visits import Visit
from unswayed.proposals import projects
from unswayed.proposals.bodies import NewProject, ProjectChange
from unswayed.proposals.policy import Reason

router = APIRouter(prefix="/projects")

_THRESHOLDS = ("max_rounds", "instant_seconds", "overlap", "complex_words", "complex_seconds")


@router.get("")
def all_projects(visit: Visit) -> Response:
    return visit.page("projects/list.html", page=projects.listing(visit.me, visit.paging))


@router.post("")
def new_project(visit: Visit, sent: Form) -> Response:
    project = projects.add(visit.me, body(NewProject, name=sent.text("name")))
    return sent.done(f"/projects/{project.id}/proposals")


@router.get("/{id}")
def project_settings(visit: Visit, id: str) -> Response:
    me = visit.me
    deliveries = projects.deliveries(me, id, visit.paging) if me.is_admin else None
    return visit.page(
        "projects/settings.html",
        project=projects.get(me, id),
        deliveries=deliveries,
        choices=Choices(me),
    )


@router.post("/{id}")
def save_policy(visit: Visit, id: str, sent: Form) -> Response:
    flags = sent.filled(*get_args(Reason))
    policy: dict[str, Any] = {
        "crux": sent.ticked("crux"),
        "flags": flags,
        **sent.filled(*_THRESHOLDS),
    }
    policy |= {name: sent.texts(name) for name in ("required_voters", "deciders")}
    policy |= {name: sent.optional(name) for name in ("quorum", "max_error", "spot_checks")}
    projects.change(visit.me, id, body(ProjectChange, name=sent.text("name"), policy=policy))
    return sent.done(f"/projects/{id}", "Saved. It applies to proposals that open from now on.")


@router.post("/{id}/targets")
def save_target(visit: Visit, id: str, sent: Form) -> Response:
    """Adds, changes or removes one. The others are named by id, which keeps their secrets."""
    others = [
        target.model_dump(exclude={"signed", "disabled"})
        for target in projects.get(visit.me, id).notify
        if target.id != sent.text("target")
    ]
    is_removal = sent.ticked("removal")
    notify = others if is_removal else [*others, _target(sent)]
    project = projects.change(visit.me, id, body(ProjectChange, notify=notify))
    if secret := next((target.secret for target in project.notify if target.secret), None):
        return visit.page("admin/secrets.html", signing_secret=secret, link=None, key=None)
    return sent.stay(f"/projects/{id}", "Removed." if is_removal else "Saved.")


def _target(sent: Sent) -> dict[str, Any]:
    typed = sent.filled("kind", "url", "mention", "secret")
    return {"id": sent.optional("target"), "on": sent.texts("on"), **typed}


@router.post("/{id}/test")
def test_targets(visit: Visit, id: str, sent: Form) -> Response:
    projects.send_test(visit.me, id)
    return sent.stay(f"/projects/{id}", "The test is on its way. Deliveries shows how it went.")
