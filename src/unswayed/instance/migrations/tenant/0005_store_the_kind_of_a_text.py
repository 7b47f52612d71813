"""Store the kind of a text."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    with op.batch_alter_table("councils", schema=None) as batch_op:
        batch_op.add_column(sa.Column("text_kind", sa.Text(), nullable=True))

    with op.batch_alter_table("debate_rounds", schema=None) as batch_op:
        batch_op.add_column(sa.Column("text_kind", sa.Text(), nullable=True))
