"""A project holds proposals, their policy, and their notification targets."""

import json
from collections.abc import Collection, Sequence

import sqlalchemy as sa

from unswayed.errors import Conflict, Forbidden
from unswayed.notify import targets
from unswayed.notify.resources import Delivery, Notice
from unswayed.orgs import audit_log
from unswayed.orgs.agents import folded, row_named
from unswayed.orgs.callers import Caller
from unswayed.orgs.tables import projects
from unswayed.proposals import membership, roster
from unswayed.proposals.bodies import NewProject, ProjectChange
from unswayed.proposals.policy import Policy, PolicyChange
from unswayed.proposals.resources import Project
from unswayed.runs import headers, visibility
from unswayed.runs import service as runs
from unswayed.store import etags
from unswayed.store.paging import Page, Paging
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx
from unswayed.text.showing import count


def find(tx: Tx, caller: Caller, name: str) -> Project:
    """The project with this id, or else with this name in any case, if the caller sees into it."""
    row = row_named(tx, projects, "project", name, visibility.is_open_to(caller.agent.id))
    return _read(tx, caller, [row])[0]


def by_id(tx: Tx, caller: Caller, ids: Collection[str]) -> dict[str, Project]:
    """Those that the caller sees into, in the same few queries for any number."""
    seen = sa.select(projects).where(projects.c.id.in_(ids), visibility.is_open_to(caller.agent.id))
    return {one.id: one for one in _read(tx, caller, tx.execute(seen).mappings().all())}


def get(caller: Caller, id: str) -> Project:
    with caller.tenant.read() as tx:
        return _known(tx, caller, id)


def listing(caller: Caller, paging: Paging) -> Page[Project]:
    with caller.tenant.read() as tx:
        known = sa.select(projects).where(_is_known_to(caller))
        rows = tx.execute(paging.of(known, projects.c.id, newest_first=False)).mappings().all()
        return paging.page(_read(tx, caller, rows))


def add(caller: Caller, new: NewProject) -> Project:
    """Its maker is among a private one's members, unless an admin makes it for others."""
    caller.must_be_member("add a project")
    if new.policy or new.notify:
        caller.must_be_admin("set a project's policy or notifications")
    if new.private and not (caller.is_admin and new.members):
        new = new.model_copy(update={"members": [caller.agent.id, *(new.members or ())]})
    id = new_id()
    with caller.tenant.write() as tx:
        row = {"id": id, "name": id, "folded_name": id, "policy": Policy().model_dump()}
        tx.execute(projects.insert().values(created_at=tx.now, **row))
        return _apply(tx, caller, find(tx, caller, id), new, "project.added")


def change(caller: Caller, id: str, change: ProjectChange, if_match: str | None = None) -> Project:
    """A private project's own members say who is in it. All else is for admins who see into it."""
    with caller.tenant.write() as tx:
        project, me = _known(tx, caller, id), caller.agent
        if project.private and change.model_dump(exclude_none=True).keys() == {"members"}:
            caller.must_be_member("change a project's members")
            if not project.is_open_to_me and {me.id, me.name} & {*(change.members or ())}:
                project = _join(tx, caller, project)
        else:
            caller.must_be_admin("change a project")
        if not project.is_open_to_me:
            raise Forbidden("This project is private. Join it first, which its members will see.")
        etags.must_match(project.etag, if_match)
        if change.private and not (change.members or project.members):
            change = change.model_copy(update={"members": [me.id]})
        return _apply(tx, caller, project, change, "project.changed")


def join(caller: Caller, id: str) -> Project:
    with caller.tenant.write() as tx:
        project = _known(tx, caller, id)
        return project if project.is_open_to_me else _join(tx, caller, project)


def delete(caller: Caller, id: str) -> None:
    """With all that is in it. An admin may delete a private one without seeing into it."""
    with caller.tenant.write() as tx:
        project = _known(tx, caller, id)
        caller.must_be_admin("delete a project")
        if project.id == "default":
            raise Conflict("The project default cannot be deleted.")
        held = count(headers.delete_all_in(tx, project.id), "result")
        targets.replace(tx, caller.settings, project.id, [])
        tx.execute(projects.delete().where(projects.c.id == project.id))
        tx.forget_events(project.id)
        tx.emit("project.deleted", project.id)
        audit_log.record(tx, caller, "project.deleted", project.name, f"With {held}")


def send_test(caller: Caller, id: str) -> list[Delivery]:
    with caller.tenant.write() as tx:
        project = find(tx, caller, id)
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
        id = find(tx, caller, id).id
        caller.must_be_admin("see a project's deliveries")
        return targets.history(tx, id, paging)


def _is_known_to(caller: Caller) -> sa.ColumnElement[bool]:
    """An admin knows that a private project exists, who is in it and what it cost."""
    return sa.true() if caller.is_admin else visibility.is_open_to(caller.agent.id)


def _known(tx: Tx, caller: Caller, name: str) -> Project:
    return _read(tx, caller, [row_named(tx, projects, "project", name, _is_known_to(caller))])[0]


def _join(tx: Tx, caller: Caller, project: Project) -> Project:
    membership.replace(tx, project.id, [*project.members, caller.agent.id], private=True)
    tx.emit(membership.JOINED, project.id, by=caller.agent.id)
    audit_log.record(tx, caller, membership.JOINED, project.name)
    return find(tx, caller, project.id)


def _apply(tx: Tx, caller: Caller, project: Project, change: ProjectChange, event: str) -> Project:
    name = change.name or project.name
    others = sa.select(projects.c.id).where(projects.c.id != project.id)
    if tx.execute(others.where(projects.c.folded_name == folded(name))).first():
        raise Conflict("That name is taken. Choose another.", field="name")
    policy = _with_ids(tx, change.policy or PolicyChange()).applied_to(project.policy)
    private = project.private if change.private is None else change.private
    members = project.members if change.members is None else change.members
    membership.replace(tx, project.id, members, private=private)
    values = {"name": name, "folded_name": folded(name), "policy": policy.model_dump()}
    this = projects.c.id == project.id
    tx.execute(projects.update().where(this).values(private=private, **values))
    made = (
        None
        if change.notify is None
        else targets.replace(tx, caller.settings, project.id, change.notify)
    )
    [changed] = _read(tx, caller, tx.execute(sa.select(projects).where(this)).mappings().all())
    tx.emit(event, project.id)
    before = _logged(project) | ({"name": name} if event == "project.added" else {})
    audit_log.record(tx, caller, event, name, audit_log.changes(before, _logged(changed)))
    return changed if made is None else changed.model_copy(update={"notify": made})


def _logged(project: Project) -> dict[str, object]:
    policy = project.policy.model_dump()
    own = project.model_dump(include={"name", "private", "members", "notify"})
    return {**own, **policy.pop("flags"), **policy}


def _with_ids(tx: Tx, change: PolicyChange) -> PolicyChange:
    named = {"required_voters": roster.voter, "deciders": roster.decider}
    return change.model_copy(
        update={
            field: list(dict.fromkeys(find(tx, name, field).id for name in names))
            for field, find in named.items()
            if (names := getattr(change, field))
        }
    )


def _read(tx: Tx, caller: Caller, rows: Sequence[sa.RowMapping]) -> list[Project]:
    ids, private = [row["id"] for row in rows], [row["id"] for row in rows if row["private"]]
    notify, members = targets.of(tx, ids), membership.of(tx, ids)
    joined = membership.joinings(tx, private) if private else {}
    costs = runs.cost_of_projects(tx, private) if private and caller.is_admin else {}
    return [
        Project(
            **row,
            notify=notify[id],
            members=members[id],
            joined=joined.get(id, []),
            is_open_to_me=not row["private"] or caller.agent.id in members[id],
            cost=costs.get(id),
            etag=etags.of(
                json.dumps([*(row[n] for n in ("name", "policy", "private")), members[id]])
            ),
        )
        for id, row in zip(ids, rows, strict=True)
    ]
