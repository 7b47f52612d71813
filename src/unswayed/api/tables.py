import sqlalchemy as sa

from unswayed.store.tables import TENANT, part_of

# The councils that were asked as chat completions, so that a retry finds its own.
completions = sa.Table(
    "completions",
    TENANT,
    sa.Column("id", sa.Text, part_of("runs.id"), primary_key=True),
    sa.Column("fingerprint", sa.Text, nullable=False, index=True),
    sa.Column("unanswered", sa.Boolean, nullable=False),
)
