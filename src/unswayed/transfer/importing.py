"""An exported organisation, into one that is new or has never been used."""

from contextlib import ExitStack, suppress
from typing import TextIO

import sqlalchemy as sa
from pydantic import TypeAdapter, ValidationError

from unswayed.catalog.tables import versions
from unswayed.errors import Conflict, Invalid, NotFound
from unswayed.orgs import service
from unswayed.orgs.callers import Directory
from unswayed.orgs.resources import MCP_AGENT, OWNER, Org, OrgChange, OrgId
from unswayed.orgs.tables import agents, audit_log, orgs, projects
from unswayed.store.tables import events, head
from unswayed.store.tenant import Tx
from unswayed.transfer import access, archive, resuming, system_files
from unswayed.transfer.layout import KEYS, SYSTEM_FILES, Layout, batches
from unswayed.transfer.resources import Imported
from unswayed.transfer.staging import staged

# The rows that an organisation has before anyone has used it.
_GIVEN: dict[sa.Table, sa.ColumnElement[bool]] = {
    audit_log: sa.true(),
    versions: versions.c.by.is_(None),
    head: sa.true(),
    projects: projects.c.id == service.DEFAULT,
    agents: agents.c.id.in_([OWNER, MCP_AGENT]),
    # Once one of these has had a key, a file could bring back one that was revoked.
    events: events.c.subject.in_([OWNER, MCP_AGENT]) & ~events.c.name.startswith("key."),
}


def load(
    directory: Directory,
    layout: Layout,
    file: TextIO,
    org: str | None = None,
    *,
    keep_access: bool = False,
) -> Imported:
    """Imports all of the file or nothing.

    `org` gives it another id. `keep_access` brings its keys and instance admins even into an
    instance that is in use.
    """
    reader = archive.Reader(file)
    target = reader.header.org.model_copy(update={"id": _valid(org)} if org is not None else {})
    # Checked first too, so that nobody waits long for a refusal.
    with suppress(NotFound), directory.tenant(service.find(directory, target.id).id).read() as tx:
        _must_be_unused(tx, layout, target.id)
    with staged(reader, layout) as source, ExitStack() as until_commit:
        held, files = _all(source, KEYS), _all(source, SYSTEM_FILES)
        in_use = _is_in_use(directory, layout)
        with directory.tenant(target.id).write(slowly=True) as tx:
            _must_be_unused(tx, layout, target.id)
            rows = _replace(tx, source, layout) + len(files) + len(held)
            resuming.resume(tx)
            notices = until_commit.enter_context(
                system_files.restored(tx, directory.settings, files, shared=in_use)
            )
            # This commits first. A crash between the two leaves it unused, to try again.
            with directory.database.transaction() as connection:
                notices += _register(connection, target)
                if in_use and not keep_access:
                    notices += access.withhold(tx, target.id, held)
                else:
                    notices += access.bring(tx, connection, target.id, held)
    return Imported(org=target.id, rows=rows, jobs=len(tx.jobs), notices=notices)


def _all(source: Tx, table: sa.Table) -> list[sa.RowMapping]:
    return [row for batch in batches(source, table) for row in batch]


def _valid(org: str) -> str:
    try:
        return TypeAdapter[str](OrgId).validate_python(org)
    except ValidationError:
        raise Invalid(
            "An organisation's id has up to 59 lowercase letters, digits, - and _.", field="org"
        ) from None


def _must_be_unused(tx: Tx, layout: Layout, org: str) -> None:
    if _is_used(tx, layout):
        raise Conflict(
            f"The organisation {org!r} is in use here, so nothing was imported. "
            "Give another id with --org, or import into a new data folder or database."
        )


def _is_in_use(directory: Directory, layout: Layout) -> bool:
    """Whether any of the instance's organisations has been used."""
    with directory.database.snapshot() as connection:
        ids = connection.execute(sa.select(orgs.c.id)).scalars().all()
    for id in ids:
        with directory.tenant(id).read() as tx:
            if _is_used(tx, layout):
                return True
    return False


def _is_used(tx: Tx, layout: Layout) -> bool:
    return any(
        tx.execute(
            sa.select(1).select_from(table).where(~_GIVEN.get(table, sa.false())).limit(1)
        ).first()
        for table in layout.metadata.sorted_tables
    )


def _replace(tx: Tx, source: Tx, layout: Layout) -> int:
    # Ids of events never go back, or a stream that is open would skip the next ones.
    tx.execute(head.update().values(last_event=max(tx.last_event(), source.last_event())))
    tables, rows = [table for table in layout.metadata.sorted_tables if table is not head], 1
    for table in reversed(tables):
        if table is not audit_log:
            tx.execute(table.delete())
    for table in tables:
        for batch in batches(source, table):
            tx.execute(table.insert(), [dict(row) for row in batch])
            rows += len(batch)
    return rows


def _register(connection: sa.Connection, org: Org) -> list[str]:
    """Saves the organisation. A limit that was set here stays."""
    this = orgs.c.id == org.id
    here = connection.execute(sa.select(orgs).where(this)).mappings().first()
    if here is None:
        connection.execute(orgs.insert(), org.model_dump())
        return []
    kept = {name: here[name] for name in OrgChange.model_fields if here[name] is not None}
    connection.execute(orgs.update().where(this), org.model_dump() | kept)
    return [
        f"Its {name.replace('_', ' ')} here, {value}, took the place of the file's, {theirs}."
        for name, value in kept.items()
        if (theirs := getattr(org, name)) not in (None, value)
    ]
