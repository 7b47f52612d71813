"""Reading and changing the catalog."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import sqlalchemy as sa
from pydantic import ValidationError

from unswayed.catalog import entries, references, slugs, system, versions
from unswayed.catalog.kinds import KINDS, PACKS, D, E, Kind, Stored
from unswayed.catalog.resources import Draft, Version
from unswayed.errors import Conflict, Forbidden, Invalid, NotFound
from unswayed.orgs import audit_log
from unswayed.orgs.callers import Caller
from unswayed.settings import Settings
from unswayed.store import etags
from unswayed.store.paging import Page, Paging
from unswayed.store.tenant import Tx
from unswayed.text.fields import refusal


def listing(caller: Caller, kind: Kind[Any, E], paging: Paging) -> Page[E]:
    with caller.tenant.read() as tx:
        found = entries.page(tx, caller.settings, kind, paging)
    return paging.page([_shown(caller, kind, entry) for entry in found])


def get(caller: Caller, kind: Kind[Any, E], id: str) -> E:
    with caller.tenant.read() as tx:
        return _shown(caller, kind, _find(tx, caller, kind, id))


def create(caller: Caller, kind: Kind[D, E], new: D) -> E:
    """A custom entry, for the caller's organisation only."""
    caller.must_be_admin(f"add a {kind.noun}")
    with caller.tenant.write() as tx:
        taken = system.ids(caller.settings, kind)
        id = new.id or slugs.slug(new.display_name) or kind.noun
        if new.id in taken:
            raise Conflict(f"A system {kind.noun} has the id {id!r}. Choose another.", field="id")
        alike = sa.select(kind.table.c.id).where(kind.table.c.id.startswith(id, autoescape=True))
        taken.update(tx.execute(alike).scalars())
        if new.id in taken:
            raise Conflict(f"There is a {kind.noun} {id!r} already. Choose another id.", field="id")
        references.check(tx, caller.settings, new)
        id = slugs.free(id, taken)
        row = new.model_dump() | {"id": id, "created_at": tx.now, "updated_at": tx.now}
        tx.execute(kind.table.insert(), row)
        return _saved(tx, caller, kind, id, "created")


def update(
    caller: Caller, kind: Kind[Any, E], id: str, change: Draft, if_match: str | None = None
) -> E:
    with _changing(caller, kind, id, if_match, _find) as (tx, entry):
        if change.id not in (None, id):
            raise Invalid("An id cannot change. Add a copy under the new one.", field="id")
        fields = entry.content.model_dump() | change.model_dump(exclude_unset=True) | {"id": id}
        try:
            content = kind.draft.model_validate(fields)
        except ValidationError as error:
            raise refusal(error) from None
        # Every organisation reads a system pack, so it may name only system entries.
        references.check(None if entry.is_system else tx, caller.settings, content)
        if entry.is_system:
            system.write(caller.settings, kind, id, content)
        else:
            row = content.model_dump() | {"updated_at": tx.now}
            tx.execute(kind.table.update().where(kind.table.c.id == id).values(row))
        return _saved(tx, caller, kind, id, "updated")


def list_versions(caller: Caller, kind: Kind[Any, Any], id: str) -> list[Version]:
    """The newest first."""
    with caller.tenant.write() as tx:
        versions.of(tx, kind, id, _find(tx, caller, kind, id).content)
        return versions.every(tx, kind, id)


def restore(
    caller: Caller, kind: Kind[Any, E], id: str, version: int, if_match: str | None = None
) -> E:
    """Saves an earlier version's content as a new one."""
    old = next((one for one in list_versions(caller, kind, id) if one.version == version), None)
    if old is None:
        raise NotFound(f"The {kind.noun} {id!r} has no version {version}.")
    return update(
        caller,
        kind,
        id,
        kind.draft(**old.model_dump(include=set(kind.draft.model_fields))),
        if_match,
    )


def delete(caller: Caller, kind: Kind[Any, Any], id: str, if_match: str | None = None) -> None:
    with caller.tenant.write() as tx:
        entry = _find(tx, caller, kind, id)
        if entry.is_system:
            raise Forbidden(
                f"Nobody may delete a system {kind.noun}. An instance admin can edit or reset it."
            )
        caller.must_be_admin(f"delete a {kind.noun}")
        etags.must_match(_etag(entry), if_match)
        references.must_be_unused(tx, caller.settings, kind, id)
        tx.execute(kind.table.delete().where(kind.table.c.id == id))
        versions.forget(tx, kind, id)
        tx.emit(f"{kind.noun}.deleted", id, by=caller.agent.id)
        audit_log.record(tx, caller, f"{kind.noun}.deleted", id)


def reset(caller: Caller, kind: Kind[Any, E], id: str, if_match: str | None = None) -> E:
    """Back to the packaged text, also from a file that is broken."""
    with _changing(caller, kind, id, if_match, _find_or_packaged) as (tx, entry):
        if not (entry.is_system and system.packaged(kind, id)):
            raise Conflict(f"The {kind.noun} {id!r} has no packaged text to go back to.")
        system.remove_overlay(caller.settings, kind, id)
        return _saved(tx, caller, kind, id, "reset")


def problems(settings: Settings) -> list[str]:
    """What is wrong in the defaults folder. It names paths, so it is for instance admins."""
    found = [problem for kind in KINDS for problem in system.problems(settings, kind)]
    for pack in entries.every(None, settings, PACKS):
        try:
            references.check(None, settings, pack.content)
        except Invalid as error:
            found.append(f"The system pack {pack.id!r} cannot be used. {error.detail}")
    return found


def _saved(tx: Tx, caller: Caller, kind: Kind[Any, E], id: str, how: str) -> E:
    entry = _find(tx, caller, kind, id)
    number = versions.add(tx, kind, id, entry.content, caller.agent.id)
    tx.emit(f"{kind.noun}.{how}", id, by=caller.agent.id)
    audit_log.record(tx, caller, f"{kind.noun}.{how}", id, f"Version {number}")
    return _shown(caller, kind, entry)


def _may_edit(caller: Caller, entry: Stored[Any]) -> bool:
    return caller.agent.instance_admin if entry.is_system else caller.is_admin


@contextmanager
def _changing(
    caller: Caller,
    kind: Kind[D, Any],
    id: str,
    if_match: str | None,
    find: Callable[[Tx, Caller, Kind[D, Any], str], Stored[D]],
) -> Iterator[tuple[Tx, Stored[D]]]:
    with caller.tenant.write() as tx:
        entry = find(tx, caller, kind, id)
        if not _may_edit(caller, entry):
            raise Forbidden(
                f"Only an instance admin may change a system {kind.noun}. An admin can add a copy."
                if entry.is_system
                else f"Only an admin may change a {kind.noun}."
            )
        with system.changing(caller.settings) if entry.is_system else nullcontext():
            # Again, since the tenant's lock does not keep another organisation from the file.
            entry = find(tx, caller, kind, id)
            etags.must_match(_etag(entry), if_match)
            versions.of(tx, kind, id, entry.content)
            yield tx, entry


def _find(tx: Tx, caller: Caller, kind: Kind[D, Any], id: str) -> Stored[D]:
    if entry := entries.find(tx, caller.settings, kind, id):
        return entry
    raise NotFound(f"There is no {kind.noun} {id!r}.")


def _find_or_packaged(tx: Tx, caller: Caller, kind: Kind[D, Any], id: str) -> Stored[D]:
    try:
        return _find(tx, caller, kind, id)
    except system.Broken:
        if packaged := system.packaged(kind, id):
            return packaged
        raise


def _etag(entry: Stored[Any]) -> str:
    return etags.of(entry.content.model_dump_json(exclude={"id"}))


def _shown(caller: Caller, kind: Kind[Any, E], entry: Stored[Any]) -> E:
    return kind.resource(
        **entry.content.model_dump(exclude={"id", "description"}),
        id=entry.id,
        description=entry.content.description or "",
        source="system" if entry.is_system else "custom",
        is_editable=_may_edit(caller, entry),
        is_overlaid=entry.is_overlaid,
        created_at=entry.created_at,
        updated_at=entry.updated_at,
        etag=_etag(entry),
    )
