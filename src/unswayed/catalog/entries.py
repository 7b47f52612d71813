"""The two sources as one. Where both have an id, the organisation's own entry wins."""

import heapq
from collections.abc import Iterator
from itertools import islice
from typing import Any

import sqlalchemy as sa

from unswayed.catalog import system
from unswayed.catalog.kinds import D, Kind, Stored
from unswayed.catalog.resources import ID
from unswayed.errors import Invalid
from unswayed.settings import Settings
from unswayed.store.paging import Paging
from unswayed.store.tenant import Tx

_NAMED_IN_A_REFUSAL = 30


def find(tx: Tx | None, settings: Settings, kind: Kind[D, Any], id: str) -> Stored[D] | None:
    """With no transaction, only among the system entries."""
    if tx and ID.fullmatch(id):
        query = sa.select(kind.table).where(kind.table.c.id == id)
        if row := tx.execute(query).mappings().first():
            return _custom(kind, row)
    return system.find(settings, kind, id)


def named(
    tx: Tx | None, settings: Settings, kind: Kind[D, Any], id: str, field: str | None = None
) -> D:
    """The entry that a request or a pack names."""
    try:
        if found := find(tx, settings, kind, id):
            return found.content
    except system.Broken as error:
        raise Invalid(error.detail, field=field or kind.noun) from None
    known = [entry.id for entry in page(tx, settings, kind, Paging(_NAMED_IN_A_REFUSAL))]
    if len(known) > _NAMED_IN_A_REFUSAL:
        known[-1] = "…"
    what = kind.noun if tx else f"system {kind.noun}"
    raise Invalid(
        f"There is no {what} {id!r}. Use one of: {', '.join(known)}.", field=field or kind.noun
    )


def page(tx: Tx | None, settings: Settings, kind: Kind[D, Any], paging: Paging) -> list[Stored[D]]:
    """In the order of their ids, with one more than the limit if more follow. None is broken."""
    query = paging.of(sa.select(kind.table), kind.table.c.id, newest_first=False)
    custom = [_custom(kind, row) for row in tx.execute(query).mappings()] if tx else []
    ids = system.ids(settings, kind) - {entry.id for entry in custom}
    files = (_usable(settings, kind, id) for id in sorted(ids) if id > (paging.after or ""))
    merged = heapq.merge(custom, filter(None, files), key=lambda entry: entry.id)
    return list(islice(merged, paging.limit + 1))


def every(tx: Tx | None, settings: Settings, kind: Kind[D, Any]) -> Iterator[Stored[D]]:
    paging = Paging(1000)
    while found := page(tx, settings, kind, paging):
        yield from found
        paging = Paging(paging.limit, found[-1].id)


def _usable(settings: Settings, kind: Kind[D, Any], id: str) -> Stored[D] | None:
    try:
        return system.find(settings, kind, id)
    except system.Broken:
        return None


def _custom(kind: Kind[D, Any], row: sa.RowMapping) -> Stored[D]:
    content = kind.draft.model_validate(dict(row))
    return Stored(row["id"], content, created_at=row["created_at"], updated_at=row["updated_at"])
