"""A file is kept as its text, for as long as something has it attached."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from pathlib import PureWindowsPath

import sqlalchemy as sa

from unswayed.attachments.resources import File
from unswayed.attachments.tables import attachments, files
from unswayed.orgs.callers import Caller
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx
from unswayed.text import files as formats

MAX_FILES = 20
UNATTACHED_LIFETIME = timedelta(days=7)

_UNATTACHED = ~sa.exists().where(attachments.c.file_id == files.c.id)


@dataclass(frozen=True)
class Attached:
    name: str
    text: str


def upload(caller: Caller, name: str, data: bytes) -> File:
    caller.must_be_member("upload a file")
    name = "".join(filter(str.isprintable, PureWindowsPath(name).name))[-200:] or "file"
    text = formats.read(name, data)
    file = File(id=new_id(), name=name, characters=len(text))
    with caller.tenant.write() as tx:
        stale = files.c.created_at < tx.now - UNATTACHED_LIFETIME
        tx.execute(files.delete().where(stale, _UNATTACHED))
        row = {"text": text, "created_at": tx.now, "created_by": caller.agent.id}
        tx.execute(files.insert(), row | file.model_dump())
    return file


def detach_all(tx: Tx, subject: str) -> None:
    detach = attachments.delete().where(attachments.c.subject == subject)
    ids = tx.execute(detach.returning(attachments.c.file_id)).scalars().all()
    tx.execute(files.delete().where(files.c.id.in_(ids), _UNATTACHED))


def of(tx: Tx, subjects: Collection[str]) -> dict[str, list[File]]:
    query = (
        sa.select(attachments.c.subject, files.c.id, files.c.name, files.c.characters)
        .join(files)
        .where(attachments.c.subject.in_(subjects))
        .order_by(attachments.c.position)
    )
    found = defaultdict(list)
    for row in tx.execute(query).mappings():
        found[row["subject"]].append(File(**row))
    return found


def uploaded(tx: Tx, ids: Collection[str]) -> list[Attached]:
    query = sa.select(files.c.name, files.c.text).where(files.c.id.in_(ids)).order_by(files.c.id)
    return [Attached(*row) for row in tx.execute(query)] if ids else []


def texts(tx: Tx, subject: str) -> list[Attached]:
    query = (
        sa.select(files.c.name, files.c.text)
        .join(attachments)
        .where(attachments.c.subject == subject)
        .order_by(attachments.c.position)
    )
    return [Attached(*row) for row in tx.execute(query)]
