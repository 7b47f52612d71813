"""A run lists the models that it may call, and a call is saved as it leaves."""

from collections import defaultdict

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "unpriced_models",
        sa.Column("model", KEY, nullable=False),
        sa.PrimaryKeyConstraint("model", name=op.f("pk_unpriced_models")),
    )
    op.add_column("runs", sa.Column("models", sa.JSON()))
    op.add_column("calls", sa.Column("charged", sa.Float()))
    op.add_column("calls", sa.Column("open_in", sa.Integer()))
    op.execute("UPDATE calls SET charged = COALESCE(cost, 0)")
    # A notice said that the model had read only part of its prompt, which is now a failure.
    op.execute("UPDATE calls SET error = notice WHERE notice IS NOT NULL")
    _list_models()
    with op.batch_alter_table("runs") as runs:
        runs.alter_column("models", nullable=False)
        runs.drop_column("providers")
    with op.batch_alter_table("calls") as calls:
        calls.alter_column("charged", nullable=False)
        calls.drop_column("notice")


def _list_models() -> None:
    execute = op.get_bind().execute
    models: dict[str, set[str]] = defaultdict(set)
    for table, column in (("proposals", "voters"), ("councils", "seats"), ("debates", "seats")):
        for id, seats in execute(
            sa.table(table, sa.column("id"), sa.column(column, sa.JSON)).select()
        ):
            models[id] |= {seat["model"] for seat in seats if seat.get("model")}
    for id, chair in execute(sa.text("SELECT id, chair FROM councils")):
        models[id].add(chair)
    for id, terms in execute(
        sa.table("debates", sa.column("id"), sa.column("terms", sa.JSON)).select()
    ):
        models[id].add(terms["judge"])
    runs = sa.table("runs", sa.column("id"), sa.column("models", sa.JSON))
    for id in execute(sa.select(runs.c.id)).scalars().all():
        execute(runs.update().where(runs.c.id == id).values(models=sorted(models[id])))
