import sqlalchemy as sa

from unswayed.store.tables import INSTANCE, Moment

workers = sa.Table(
    "workers",
    INSTANCE,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("beat_at", Moment, nullable=False),
)
