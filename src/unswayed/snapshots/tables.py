import sqlalchemy as sa

from unswayed.store.tables import TENANT, Moment, part_of

snapshots = sa.Table(
    "snapshots",
    TENANT,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("files", sa.Integer, nullable=False),
)

# The archive, in pieces, so that an export holds little of it in memory.
parts = sa.Table(
    "snapshot_parts",
    TENANT,
    sa.Column("snapshot_id", sa.Text, part_of("snapshots.id"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# Who has sent a snapshot and not yet used it. Knowing its id gives no right to it.
uploads = sa.Table(
    "snapshot_uploads",
    TENANT,
    sa.Column("snapshot_id", sa.Text, part_of("snapshots.id"), primary_key=True),
    sa.Column("agent_id", sa.Text, primary_key=True),
    sa.Column("at", Moment, nullable=False),
)
