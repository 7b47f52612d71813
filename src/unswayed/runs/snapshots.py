"""Who may use a snapshot, and how long it is kept: until its last run is deleted."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import sqlalchemy as sa

from unswayed.attachments.service import UNATTACHED_LIFETIME
from unswayed.errors import Invalid, NotFound
from unswayed.orgs.callers import Caller
from unswayed.runs import visibility
from unswayed.runs.tables import runs
from unswayed.snapshots import archive, storage
from unswayed.snapshots.files import Snapshot
from unswayed.snapshots.resources import StoredSnapshot
from unswayed.snapshots.tables import snapshots, uploads
from unswayed.store.tenant import Tx

_USES = sa.exists().where(runs.c.snapshot_id == snapshots.c.id)
_UPLOADS = sa.exists().where(uploads.c.snapshot_id == snapshots.c.id)


def upload(caller: Caller, data: bytes) -> StoredSnapshot:
    """The answer does not say whether someone else had sent the same files."""
    caller.must_be_member("upload a snapshot")
    sent = archive.checked(data)
    with caller.tenant.write() as tx:
        storage.save(tx, sent)
        _end_upload(tx, caller, sent.id)
        row = {"snapshot_id": sent.id, "agent_id": caller.agent.id, "at": tx.now}
        tx.execute(uploads.insert(), row)
        delete_unused(tx)
    return StoredSnapshot(id=sent.id, files=sent.files)


def get(caller: Caller, id: str) -> StoredSnapshot:
    with caller.tenant.read() as tx:
        if found := _usable(tx, caller, id):
            return found
    raise NotFound(f"There is no snapshot {id!r}.")


def check(tx: Tx, caller: Caller, id: str | None) -> None:
    if id is not None and not _usable(tx, caller, id):
        raise Invalid(f"There is no snapshot {id!r}. Upload it first.", field="snapshot")


def attach(tx: Tx, caller: Caller, run_id: str, id: str | None) -> None:
    if id is not None:
        check(tx, caller, id)
        tx.execute(runs.update().where(runs.c.id == run_id).values(snapshot_id=id))
        _end_upload(tx, caller, id)


def delete_unused(tx: Tx) -> None:
    tx.execute(uploads.delete().where(uploads.c.at < tx.now - UNATTACHED_LIFETIME))
    tx.execute(snapshots.delete().where(~_USES, ~_UPLOADS))


class Loader:
    """Loads a run's snapshot when it is first wanted, and once however many seats want it."""

    def __init__(self, id: str | None, read: Callable[[Callable[[Tx], Any]], Awaitable[Any]]):
        self._id, self._read, self._lock = id, read, asyncio.Lock()
        self._loaded: Snapshot | None = None

    async def __call__(self) -> Snapshot | None:
        async with self._lock:
            if (id := self._id) and not self._loaded:
                data = await self._read(lambda tx: storage.load(tx, id))
                self._loaded = await asyncio.to_thread(lambda: Snapshot(id, archive.unpack(data)))
        return self._loaded


def _usable(tx: Tx, caller: Caller, id: str) -> StoredSnapshot | None:
    """One that the caller has sent, or that belongs to something the caller sees."""
    is_own = _UPLOADS.where(uploads.c.agent_id == caller.agent.id)
    is_seen = _USES.where(visibility.seen_by(caller.agent))
    query = sa.select(snapshots).where(snapshots.c.id == id, is_own | is_seen)
    row = tx.execute(query).mappings().first()
    return StoredSnapshot(**row) if row else None


def _end_upload(tx: Tx, caller: Caller, id: str) -> None:
    own = (uploads.c.snapshot_id == id, uploads.c.agent_id == caller.agent.id)
    tx.execute(uploads.delete().where(*own))
