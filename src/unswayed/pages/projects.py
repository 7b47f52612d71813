from typing import Any, get_args

from fastapi import APIRouter, Response

from unswayed.errors import Stale
from unswayed.pages.choices import Choices
from unswayed.pages.forms import Form, Sent, body
from unswayed.pages.visits import Visit
from unswayed.proposals import projects
from unswayed.proposals.bodies import NewProject, ProjectChange
from unswayed.proposals.policy import Policy, PolicyChange, Reason
from unswayed.proposals.resources import Project

router = APIRouter(prefix="/projects")

_THRESHOLDS = ("max_rounds", "instant_seconds", "overlap", "complex_words", "complex_seconds")


@router.get("")
def all_projects(visit: Visit) -> Response:
    return visit.page(
        "projects/list.html",
        page=projects.listing(visit.me, visit.paging),
        choices=Choices(visit.me),
    )


@router.post("")
def new_project(visit: Visit, sent: Form) -> Response:
    members = {"private": True, "members": sent.texts("members")} if sent.ticked("private") else {}
    project = projects.add(visit.me, body(NewProject, name=sent.text("name"), **members))
    return sent.done(f"/projects/{project.id}/proposals" if project.is_open_to_me else "/projects")


@router.post("/{id}/members")
def save_members(visit: Visit, id: str, sent: Form) -> Response:
    switch = {"private": sent.ticked("private")} if visit.me.is_admin else {}
    change = body(ProjectChange, members=sent.texts("members"), **switch)
    project = projects.change(visit.me, id, change, sent.optional("etag"))
    return sent.done(f"/projects/{id}" if project.is_open_to_me else "/projects", "Saved.")


@router.post("/{id}/join")
def join(visit: Visit, id: str, sent: Form) -> Response:
    return sent.done(f"/projects/{projects.join(visit.me, id).id}/proposals")


@router.post("/{id}/delete")
def delete_project(visit: Visit, id: str, sent: Form) -> Response:
    projects.delete(visit.me, id)
    return sent.done("/projects", "The project is deleted.")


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
    change = body(ProjectChange, name=sent.text("name"), policy=policy)
    try:
        projects.change(visit.me, id, change, sent.optional("etag"))
    except Stale:
        project = projects.get(visit.me, id)
        theirs = _differences(project, change, Choices(visit.me).names)
        return visit.page("projects/conflict.html", 412, project=project, theirs=theirs)
    return sent.done(f"/projects/{id}", "Saved. It applies to proposals that open from now on.")


def _differences(project: Project, mine: ProjectChange, names: dict[str, str]) -> dict[str, object]:
    """The saved values that the form would replace."""

    def flat(name: str | None, policy: Policy) -> dict[str, object]:
        people = {
            field: ", ".join(names.get(id, id) for id in getattr(policy, field)) or "Nobody"
            for field in ("required_voters", "deciders")
        }
        return {
            "name": name,
            **policy.model_dump(exclude={"flags"}),
            **people,
            **{str(name): how for name, how in policy.flags.items()},
        }

    wanted = flat(mine.name, (mine.policy or PolicyChange()).applied_to(project.policy))
    saved = flat(project.name, project.policy)
    return {name: value for name, value in saved.items() if value != wanted[name]}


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
