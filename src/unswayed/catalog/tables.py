from typing import Any

import sqlalchemy as sa

from unswayed.store.tables import TENANT, Json, Moment


def _entries(name: str, *content: sa.Column[Any]) -> sa.Table:
    return sa.Table(
        name,
        TENANT,
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("display_name", sa.Text, nullable=False),
        sa.Column("description", sa.Text),
        sa.Column("created_at", Moment, nullable=False),
        sa.Column("updated_at", Moment, nullable=False),
        *content,
    )


consensus_strategies = _entries(
    "consensus_strategies", sa.Column("prompt_content", sa.Text, nullable=False)
)
personas = _entries(
    "personas", sa.Column("model", sa.Text), sa.Column("prompt_content", sa.Text, nullable=False)
)
packs = _entries(
    "packs",
    sa.Column("strategy", sa.Text),
    sa.Column("chair", sa.Text),
    sa.Column("personas", Json, nullable=False),
)

versions = sa.Table(
    "catalog_versions",
    TENANT,
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("entry_id", sa.Text, primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("by", sa.Text),
    sa.Column("at", Moment, nullable=False),
    sa.Column("content", Json, nullable=False),
)
