"""A whole organisation as it was at one moment, sealed opinions and all."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import TextIO

import sqlalchemy as sa

from unswayed.errors import Invalid
from unswayed.orgs import service as orgs
from unswayed.orgs.callers import Directory
from unswayed.orgs.resources import Org
from unswayed.orgs.tables import keys
from unswayed.store.tenant import Tx
from unswayed.transfer import archive, system_files
from unswayed.transfer.layout import KEYS, SYSTEM_FILES, Layout, batches
from unswayed.transfer.resources import Exported


def is_export_of(org: Org, file: TextIO) -> bool:
    """Whether the file is from this very organisation. Every instance has one named `default`."""
    try:
        exported = archive.Reader(file).header.org
    except Invalid:
        return False
    return (exported.id, exported.created_at) == (org.id, org.created_at)


def export(directory: Directory, layout: Layout, org: str, file: TextIO) -> Exported:
    found = archive.ExportedOrg(**orgs.find(directory, org).model_dump())
    files, notices = system_files.collect(directory.settings)

    def rows(tx: Tx) -> Iterator[archive.Row]:
        for table in layout.metadata.sorted_tables:
            for batch in batches(tx, table):
                yield from ((table.name, dict(row)) for row in batch)
        yield from ((SYSTEM_FILES.name, row) for row in files)
        # Read last, so that an agent who was added meanwhile is never here without its key.
        query = (
            sa.select(*(keys.c[column.name] for column in KEYS.c))
            .where(keys.c.org_id == org)
            .order_by(keys.c.hash)
        )
        with directory.database.snapshot() as connection:
            held = connection.execute(query).mappings().all()
        yield from ((KEYS.name, dict(key)) for key in held)

    with directory.tenant(org).read(slowly=True) as tx:
        header = archive.Header(
            release=version("unswayed"),
            revision=layout.revisions[-1],
            exported_at=tx.now,
            org=found,
        )
        return Exported(org=org, rows=archive.write(file, header, rows(tx)), notices=notices)
