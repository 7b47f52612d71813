"""What every kind of deliberation does alike: it is listed, given files, moved and deleted."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from unswayed.attachments import service as attachments
from unswayed.attachments.resources import FileText
from unswayed.attachments.tables import attachments as attached
from unswayed.attachments.tables import files
from unswayed.errors import Conflict, Forbidden, Invalid, NotFound
from unswayed.orgs import audit_log
from unswayed.orgs.agents import row_named
from unswayed.orgs.callers import Caller
from unswayed.orgs.tables import projects
from unswayed.runs import search, service, snapshots, visibility
from unswayed.runs.resources import Move, RunCost, RunKind, RunState
from unswayed.runs.tables import runs
from unswayed.store.paging import Page, Paging
from unswayed.store.tenant import Tx
from unswayed.text import search_terms

_USES = sa.select(attached).where(attached.c.file_id == files.c.id)


def seen(caller: Caller, query: Any) -> Any:
    """Narrows a query of proposals, debates or councils to those that the caller sees."""
    return query.join(runs).where(visibility.seen_by(caller.agent))


def found(tx: Tx, page: Any, kind: RunKind, words: str | None) -> Any:
    """Narrows a page of `seen` to those that have each of the words."""
    if not (words and words.strip()):
        return page
    terms = set(search_terms.of_search(words))
    hits = search.matching(tx, terms | {search.kind_tag(kind)})
    has_all = page.join_from(runs, hits, hits.c.run_id == runs.c.id)
    # The index gives them in this order, so the query ends with the page.
    in_order = has_all.order_by(None).order_by(hits.c.number.desc())
    return in_order if terms else page.where(sa.false())


def costs(caller: Caller, paging: Paging) -> Page[RunCost]:
    """Every council and debate, newest first. A proposal's cost may be under its seal."""
    caller.must_be_admin("see what every council and debate cost")
    query = sa.select(runs).where(runs.c.kind.in_(["council", "debate"]))
    with caller.tenant.read() as tx:
        rows = tx.execute(paging.of(query, runs.c.id)).mappings().all()
        usage = service.usage(tx, [row["id"] for row in rows])
    return paging.page([RunCost(**row, usage=usage[row["id"]]) for row in rows])


def project_id(tx: Tx, caller: Caller, project: str | None) -> str | None:
    """The id of the project that has this id, or else this name, among those the caller sees."""
    if project is None:
        return None
    try:
        seen = visibility.is_open_to(caller.agent.id)
        return str(row_named(tx, projects, "project", project, seen)["id"])
    except NotFound as absent:
        raise Invalid(absent.detail, field="project") from None


def file(caller: Caller, id: str) -> FileText:
    """A file that is attached to something the caller sees."""
    with caller.tenant.read() as tx:
        query = sa.select(files).where(files.c.id == id, _is_seen_attached(caller))
        if row := tx.execute(query).mappings().first():
            return FileText(**row)
    raise NotFound(f"There is no file {id!r}.")


def check_files(tx: Tx, caller: Caller, ids: Sequence[str]) -> None:
    """Refuses a file that the caller neither uploaded nor sees attached, as if it were unknown."""
    if not ids:
        return
    is_own = files.c.created_by.in_(visibility.own_ids(caller.agent))
    is_nobodys = files.c.created_by.is_(None) & ~_USES.exists()
    allowed = is_own | is_nobodys | _is_seen_attached(caller)
    query = sa.select(files.c.id).where(files.c.id.in_(ids), allowed)
    if unknown := set(ids) - set(tx.execute(query).scalars()):
        raise Invalid(f"There is no file {min(unknown)!r}. Upload it first.", field="files")


def attach(tx: Tx, caller: Caller, id: str, file_ids: Sequence[str]) -> None:
    check_files(tx, caller, file_ids)
    for position, file_id in enumerate(dict.fromkeys(file_ids)):
        tx.execute(attached.insert().values(subject=id, file_id=file_id, position=position))


def move(caller: Caller, id: str, to: Move) -> RunState:
    with caller.tenant.write() as tx:
        run = service.find(tx, id, reader=caller.agent)
        if run.kind == "proposal":
            raise Conflict("A proposal stays in its project, whose policy it was voted under.")
        if not visibility.is_author(caller.agent, run):
            raise Forbidden(f"Only its author may move a {run.kind}.")
        if to.project is not None:
            caller.must_be_member(f"share a {run.kind}")
        project = project_id(tx, caller, to.project)
        tx.execute(runs.update().where(runs.c.id == id).values(project_id=project))
        tx.emit(f"{run.kind}.moved", id, project_id=project)
    return service.get(caller, id)


def delete(caller: Caller, id: str, kind: RunKind | None = None) -> None:
    """With its files, saved calls and events. An admin may delete one without seeing it."""
    with caller.tenant.write() as tx:
        run = service.find(tx, id, kind, None if caller.is_admin else caller.agent)
        if run.kind == "proposal":
            caller.must_be_admin("delete a proposal")
        elif not (caller.is_admin or visibility.is_author(caller.agent, run)):
            raise Forbidden(f"Only its author or an admin may delete a {run.kind}.")
        _delete(tx, run)
        audit_log.record(tx, caller, f"{run.kind}.deleted", id)


def delete_all_in(tx: Tx, project: str) -> int:
    """Says how many there were."""
    ids = tx.execute(sa.select(runs.c.id).where(runs.c.project_id == project)).scalars().all()
    for id in ids:
        _delete(tx, service.find(tx, id))
    return len(ids)


def _delete(tx: Tx, run: RunState) -> None:
    attachments.detach_all(tx, run.id)
    tx.execute(runs.delete().where(runs.c.id == run.id))
    snapshots.delete_unused(tx)
    tx.forget_events(run.id)
    # With its header gone, this event is all that says who may hear of it.
    tx.emit(f"{run.kind}.deleted", run.id, created_by=run.created_by, project_id=run.project_id)


def _is_seen_attached(caller: Caller) -> sa.Exists:
    uses = _USES.join(runs, runs.c.id == attached.c.subject)
    return uses.where(visibility.seen_by(caller.agent)).exists()
