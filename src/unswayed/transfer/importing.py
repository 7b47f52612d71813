"""An exported organisation, into one that is new or has never been used."""

from contextlib import suppress
from typing import TextIO

import sqlalchemy as sa
from pydantic import TypeAdapter, ValidationError

from unswayed.errors import Conflict, Invalid, NotFound
from unswayed.orgs import service
from unswayed.orgs.agents import OWNER
from unswayed.orgs.callers import Directory
from unswayed.orgs.resources import Org, OrgId
from unswayed.orgs.tables import agents, keys, orgs
from unswayed.proposals.tables import projects
from unswayed.store.tables import events, head
from unswayed.store.tenant import Tx
from unswayed.transfer import archive, resuming
from unswayed.transfer.layout import KEYS, Layout, batches
from unswayed.transfer.resources import Imported
from unswayed.transfer.staging import staged

# The rows that an organisation has before anyone has used it.
_GIVEN: dict[sa.Table, sa.ColumnElement[bool]] = {
    head: sa.true(),
    projects: projects.c.id == service.DEFAULT,
    agents: agents.c.id == OWNER,
    events: events.c.subject == OWNER,
}


def load(directory: Directory, layout: Layout, file: TextIO, org: str | None = None) -> Imported:
    """All of it or nothing. `org` gives it another id."""
    reader = archive.Reader(file)
    target = reader.header.org.model_copy(update={"id": _valid(org)} if org is not None else {})
    # Checked first too, so that nobody waits long for a refusal.
    with suppress(NotFound), directory.tenant(service.find(directory, target.id).id).read() as tx:
        _must_be_unused(tx, layout, target.id)
    with staged(reader, layout) as source, directory.tenant(target.id).write(slowly=True) as tx:
        _must_be_unused(tx, layout, target.id)
        rows = _replace(tx, source, layout)
        resuming.resume(tx)
        held = [dict(key) for batch in batches(source, KEYS) for key in batch]
        # This commits first. A crash between the two leaves the organisation unused, to try again.
        with directory.database.transaction() as connection:
            taken = _register(connection, target, held)
        notices = _notices(tx, taken)
    return Imported(org=target.id, rows=rows + len(held), jobs=len(tx.jobs), notices=notices)


def _valid(org: str) -> str:
    try:
        return TypeAdapter[str](OrgId).validate_python(org)
    except ValidationError:
        raise Invalid(
            "An organisation's id has up to 59 lowercase letters, digits, - and _.", field="org"
        ) from None


def _must_be_unused(tx: Tx, layout: Layout, org: str) -> None:
    for table in layout.metadata.sorted_tables:
        own = sa.select(1).select_from(table).where(~_GIVEN.get(table, sa.false())).limit(1)
        if tx.execute(own).first():
            raise Conflict(
                f"The organisation {org!r} is in use here, so nothing was imported. "
                "Give another id with --org, or import into a new data folder or database."
            )


def _replace(tx: Tx, source: Tx, layout: Layout) -> int:
    # Ids of events never go back, or a stream that is open would skip the next ones.
    tx.execute(head.update().values(last_event=max(tx.last_event(), source.last_event())))
    tables, rows = [table for table in layout.metadata.sorted_tables if table is not head], 1
    for table in reversed(tables):
        tx.execute(table.delete())
    for table in tables:
        for batch in batches(source, table):
            tx.execute(table.insert(), [dict(row) for row in batch])
            rows += len(batch)
    return rows


def _register(connection: sa.Connection, org: Org, held: list[dict[str, object]]) -> int:
    """Gives the number of keys that stay with another organisation of this instance."""
    if not connection.execute(orgs.update().where(orgs.c.id == org.id), org.model_dump()).rowcount:
        connection.execute(orgs.insert(), org.model_dump())
    taken = 0
    for key in held:
        opens = connection.execute(sa.select(keys.c.org_id).where(keys.c.hash == key["hash"]))
        if (other := opens.scalar()) is None:
            connection.execute(keys.insert(), key | {"org_id": org.id})
        taken += other not in (None, org.id)
    return taken


def _notices(tx: Tx, taken: int) -> list[str]:
    notices = []
    if taken:
        notices.append(
            f"Keys that already open another organisation here stay with that one ({taken}). "
            "Give these agents new keys."
        )
    query = sa.select(agents.c.name).where(agents.c.instance_admin).order_by(agents.c.id)
    if names := tx.execute(query).scalars().all():
        notices.append(f"These may manage every organisation here: {', '.join(names)}.")
    return notices
