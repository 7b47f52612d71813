"""A project holds proposals, their policy, and their notification targets."""

import sqlalchemy as sa

from unswayed.errors import Conflict
from unswayed.notify import targets
from unswayed.notify.resources import Delivery, Notice
from unswayed.orgs.agents import folded, row_named
from unswayed.orgs.callers import Caller
from unswayed.orgs.tables import projects
from unswayed.proposals import roster
from unswayed.proposals.bodies import NewProject, ProjectChange
from unswayed.proposals.policy import Policy, PolicyChange
from unswayed.proposals.resources import Project
from unswayed.store.paging import Page, Paging
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx


def find(tx: Tx, name: str) -> Project:
    """The project with this id, or else with this name in any case."""
    row = row_named(tx, projects, "project", name)
    return Project(notify=targets.of(tx, [row["id"]])[row["id"]], **row)


def get(caller: Caller, id: str) -> Project:
    with caller.tenant.read() as tx:
        return find(tx, id)


def listing(caller: Caller, paging: Paging) -> Page[Project]:
    with caller.tenant.read() as tx:
        query = paging.of(sa.select(projects), projects.c.id, newest_first=False)
        return paging.page(_read(tx, query))


def add(caller: Caller, new: NewProject) -> Project:
    caller.must_be_member("add a project")
    if new.policy or new.notify:
        caller.must_be_admin("set a project's policy or notifications")
    id = new_id()
    with caller.tenant.write() as tx:
        row = {"id": id, "name": id, "folded_name": id, "policy": Policy().model_dump()}
        tx.execute(projects.insert().values(created_at=tx.now, **row))
        tx.emit("project.added", id)
        return _apply(tx, caller, find(tx, id), new)


def change(caller: Caller, id: str, change: ProjectChange) -> Project:
    with caller.tenant.write() as tx:
        project = find(tx, id)
        caller.must_be_admin("change a project")
        tx.emit("project.changed", project.id)
        return _apply(tx, caller, project, change)


def send_test(caller: Caller, id: str) -> list[Delivery]:
    with caller.tenant.write() as tx:
        project = find(tx, id)
        caller.must_be_admin("send a test notification")
        message = "This is a test. News of this project's proposals will arrive here."
        notice = Notice(
            occasion="test",
            project_id=project.id,
            proposal_id=None,
            title=project.name,
            message=message,
        )
        if queued := targets.notify(tx, notice):
            return queued
    raise Conflict("This project has no notification target. Add one first.")


def deliveries(caller: Caller, id: str, paging: Paging) -> Page[Delivery]:
    with caller.tenant.read() as tx:
        id = find(tx, id).id
        caller.must_be_admin("see a project's deliveries")
        return targets.history(tx, id, paging)


def _apply(tx: Tx, caller: Caller, project: Project, change: ProjectChange) -> Project:
    name = change.name or project.name
    others = sa.select(projects.c.id).where(projects.c.id != project.id)
    if tx.execute(others.where(projects.c.folded_name == folded(name))).first():
        raise Conflict(f"A project named {name!r} exists already.", field="name")
    policy = _with_ids(tx, change.policy or PolicyChange()).applied_to(project.policy)
    values = {"name": name, "folded_name": folded(name), "policy": policy.model_dump()}
    tx.execute(projects.update().where(projects.c.id == project.id).values(values))
    changed = find(tx, project.id)
    if change.notify is not None:
        changed.notify = targets.replace(tx, caller.settings, project.id, change.notify)
    return changed


def _with_ids(tx: Tx, change: PolicyChange) -> PolicyChange:
    named = {"required_voters": roster.voter, "deciders": roster.decider}
    return change.model_copy(
        update={
            field: list(dict.fromkeys(find(tx, name, field).id for name in names))
            for field, find in named.items()
            if (names := getattr(change, field))
        }
    )


def _read(tx: Tx, query: sa.Select[tuple[object, ...]]) -> list[Project]:
    rows = tx.execute(query).mappings().all()
    notify = targets.of(tx, [row["id"] for row in rows])
    return [Project(notify=notify[row["id"]], **row) for row in rows]
