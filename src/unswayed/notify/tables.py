import sqlalchemy as sa

from unswayed.store.tables import TENANT, Json, Moment, part_of

targets = sa.Table(
    "notification_targets",
    TENANT,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("project_id", sa.Text, nullable=False, index=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("url", sa.Text, nullable=False),
    sa.Column("secret", sa.Text),
    sa.Column("occasions", Json, nullable=False),
    sa.Column("mention", sa.Text),
    # Disabled: it said that it is gone, or took nothing for days.
    sa.Column("gone", sa.Boolean, nullable=False),
)

deliveries = sa.Table(
    "deliveries",
    TENANT,
    sa.Column("id", sa.Text, primary_key=True),
    # It goes to a project's target, or by mail to a person.
    sa.Column("target_id", sa.Text, part_of("notification_targets.id"), index=True),
    sa.Column("agent_id", sa.Text),
    sa.Column("subject", sa.Text, part_of("runs.id"), index=True),
    sa.Column("notice", Json, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("error", sa.Text),
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("next_at", Moment),
)
