"""Each save of an entry is a version. A system entry's file can also change unseen, so its text
becomes a version, by nobody, when this organisation first meets it."""

from typing import Any

import sqlalchemy as sa

from unswayed.catalog.kinds import Kind
from unswayed.catalog.resources import Draft, Version
from unswayed.catalog.tables import versions
from unswayed.orgs.tables import agents
from unswayed.store.tenant import Tx

_ITS = (versions.c.kind == sa.bindparam("noun"), versions.c.entry_id == sa.bindparam("entry"))
_NEWEST_FIRST = versions.c.version.desc()
_LATEST = sa.select(versions).where(*_ITS).order_by(_NEWEST_FIRST).limit(1)


def of(tx: Tx, kind: Kind[Any, Any], id: str, content: Draft) -> int:
    """The version that the entry's present content is."""
    latest = tx.execute(_LATEST, {"noun": kind.noun, "entry": id}).first()
    if latest and latest.content == _fields(content):
        return int(latest.version)
    return add(tx, kind, id, content, by=None)


def add(tx: Tx, kind: Kind[Any, Any], id: str, content: Draft, by: str | None) -> int:
    latest = tx.execute(_LATEST, {"noun": kind.noun, "entry": id}).first()
    number = latest.version + 1 if latest else 1
    row = {"kind": kind.noun, "entry_id": id, "version": number, "by": by, "at": tx.now}
    tx.execute(versions.insert(), row | {"content": _fields(content)})
    return number


def every(tx: Tx, kind: Kind[Any, Any], id: str) -> list[Version]:
    named = sa.select(versions, agents.c.name.label("by_name"))
    query = named.outerjoin(agents, agents.c.id == versions.c.by).where(*_ITS)
    rows = tx.execute(query.order_by(_NEWEST_FIRST), {"noun": kind.noun, "entry": id}).mappings()
    return [Version(**row, **row["content"]) for row in rows]


def forget(tx: Tx, kind: Kind[Any, Any], id: str) -> None:
    tx.execute(versions.delete().where(*_ITS), {"noun": kind.noun, "entry": id})


def _fields(content: Draft) -> dict[str, Any]:
    return content.model_dump(mode="json", exclude={"id"})
