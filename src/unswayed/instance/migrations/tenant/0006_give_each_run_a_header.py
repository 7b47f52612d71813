"""A run holds its author, project and time. Councils and debates go to the project `default`."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
KINDS = {"proposals": "proposals.project_id", "debates": "'default'", "councils": "'default'"}


def upgrade() -> None:
    op.add_column("files", sa.Column("created_by", sa.Text()))
    op.add_column("runs", sa.Column("created_at", sa.DateTime()))
    op.add_column("runs", sa.Column("project_id", KEY))
    for table, project in KINDS.items():
        op.execute(
            f"UPDATE runs SET (created_at, project_id) = (SELECT {table}.created_at, {project} "
            f"FROM {table} WHERE {table}.id = runs.id) WHERE id IN (SELECT id FROM {table})"
        )
    # What a killed process left of a chat client's small task.
    for table in ("calls", "prompt_texts"):
        op.execute(f"DELETE FROM {table} WHERE run_id IN (SELECT id FROM runs WHERE kind = 'task')")
    op.execute("DELETE FROM runs WHERE kind = 'task'")
    with op.batch_alter_table("runs") as runs:
        runs.alter_column("created_at", nullable=False)
        runs.create_foreign_key(op.f("fk_runs_project_id"), "projects", ["project_id"], ["id"])
        runs.create_index(op.f("ix_runs_project_id_id"), ["project_id", "id"])
    op.drop_index(op.f("ix_proposals_project_id_id"), "proposals")
    for table in KINDS:
        with op.batch_alter_table(table) as own:
            own.drop_column("created_by")
            own.drop_column("created_at")
            if table == "proposals":
                own.drop_column("project_id")
