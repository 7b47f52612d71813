import sqlalchemy as sa

from unswayed.store.tables import TENANT, Json, part_of

councils = sa.Table(
    "councils",
    TENANT,
    sa.Column("id", sa.Text, part_of("runs.id"), primary_key=True),
    sa.Column("follows", sa.Text),
    sa.Column("stage", sa.Text, nullable=False),
    sa.Column("chair", sa.Text, nullable=False),
    sa.Column("strategy", sa.Text, nullable=False),
    sa.Column("strategy_name", sa.Text, nullable=False),
    # Numbers the syntheses that were asked for, so that each has saved calls of its own.
    sa.Column("edition", sa.Integer, nullable=False),
    sa.Column("question", sa.Text, nullable=False),
    sa.Column("seats", Json, nullable=False),
    sa.Column("answers", Json, nullable=False),
    sa.Column("ballots", Json, nullable=False),
    sa.Column("notices", Json, nullable=False),
    sa.Column("synthesis", sa.Text),
    sa.Column("earlier_syntheses", Json, nullable=False),
    sa.Column("strategy_text", sa.Text, nullable=False),
    sa.Column("thread", Json, nullable=False),
    sa.Column("stand_in", Json),
    sa.Column("rewrite", Json),
    sa.Column("text_kind", sa.Text),
    sa.Column("strategy_version", sa.Integer),
)
