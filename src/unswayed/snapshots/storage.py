import sqlalchemy as sa

from unswayed.snapshots.archive import Archive
from unswayed.snapshots.tables import parts, snapshots
from unswayed.store.tenant import Tx

_PART = 1 << 20


def save(tx: Tx, archive: Archive) -> None:
    """Stores it, unless the organisation has it already."""
    if tx.execute(sa.select(snapshots.c.id).where(snapshots.c.id == archive.id)).first():
        return
    tx.execute(snapshots.insert(), {"id": archive.id, "files": archive.files})
    for position, start in enumerate(range(0, len(archive.data), _PART)):
        row = {"snapshot_id": archive.id, "position": position}
        tx.execute(parts.insert(), row | {"data": archive.data[start : start + _PART]})


def load(tx: Tx, id: str) -> bytes:
    query = sa.select(parts.c.data).where(parts.c.snapshot_id == id).order_by(parts.c.position)
    return b"".join(tx.execute(query).scalars())
