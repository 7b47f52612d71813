"""A council keeps its synthesis during a rewrite, and its chair beside a stand-in.

Its draft is read from its events, so that voided text has one place to be deleted from.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("councils", sa.Column("stand_in", sa.JSON()))
    op.add_column("councils", sa.Column("rewrite", sa.JSON()))
    with op.batch_alter_table("councils") as councils:
        councils.drop_column("draft")
