"""Record who amended a text and the other attempts under its ref, and have `caved` hold."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("debate_rounds", sa.Column("amended_by", sa.Text(), nullable=True))
    op.add_column(
        "proposals", sa.Column("other_attempts", sa.JSON(), server_default="[]", nullable=False)
    )
    op.add_column(
        "proposals", sa.Column("advisory", sa.Boolean(), server_default=sa.false(), nullable=False)
    )

    # Each project stored the old default, `show`, whether or not anyone chose it.
    projects = sa.table("projects", sa.column("id", sa.Text), sa.column("policy", sa.JSON))
    connection = op.get_bind()
    for id, policy in connection.execute(sa.select(projects)).all():
        if policy.get("flags", {}).get("caved") == "show":
            policy["flags"]["caved"] = "hold"
            connection.execute(projects.update().where(projects.c.id == id).values(policy=policy))
