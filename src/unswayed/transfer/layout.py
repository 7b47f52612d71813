"""What an organisation is made of. A new table is covered as soon as it is declared."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import sqlalchemy as sa

from unswayed.orgs.tables import keys
from unswayed.store.tenant import Tx

# A row can hold a whole attachment, so few are in memory at a time.
ROWS_AT_ONCE = 32

# The organisation's keys live with the instance. In the file they are one more table.
KEYS = sa.Table(
    "keys",
    sa.MetaData(),
    *(
        sa.Column(c.name, c.type, primary_key=c.primary_key, nullable=c.nullable)
        for c in keys.c
        if c.name != "org_id"
    ),
)

# So are the files of the defaults folder, by their paths in it.
SYSTEM_FILES = sa.Table(
    "system_files",
    sa.MetaData(),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
)


class Layout(Protocol):
    @property
    def metadata(self) -> sa.MetaData: ...

    @property
    def revisions(self) -> list[str]: ...

    def upgrade(self, connection: sa.Connection, to: str = "head") -> None: ...


def batches(tx: Tx, table: sa.Table) -> Iterator[Sequence[sa.RowMapping]]:
    query = sa.select(table).order_by(*table.primary_key).execution_options(yield_per=ROWS_AT_ONCE)
    return tx.execute(query).mappings().partitions()
