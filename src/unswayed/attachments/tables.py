import sqlalchemy as sa

from unswayed.store.tables import TENANT, Moment, part_of

files = sa.Table(
    "files",
    TENANT,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("characters", sa.Integer, nullable=False),
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    # Null where the release that stored the file did not note who uploaded it.
    sa.Column("created_by", sa.Text),
)

attachments = sa.Table(
    "attachments",
    TENANT,
    sa.Column("subject", sa.Text, primary_key=True),
    sa.Column("file_id", sa.Text, part_of("files.id"), primary_key=True, index=True),
    sa.Column("position", sa.Integer, nullable=False),
)
