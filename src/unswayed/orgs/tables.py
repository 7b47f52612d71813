import sqlalchemy as sa

from unswayed.store.tables import INSTANCE, TENANT, Json, Moment, part_of

orgs = sa.Table(
    "orgs",
    INSTANCE,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("allowed_models", Json),
    sa.Column("monthly_budget", sa.Float),
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("default_models", Json),
)

keys = sa.Table(
    "keys",
    INSTANCE,
    sa.Column("hash", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("org_id", sa.Text, part_of("orgs.id"), nullable=False),
    sa.Column("agent_id", sa.Text, nullable=False),
    sa.Column("issued_at", Moment, nullable=False),
    sa.Column("expires_at", Moment),
    sa.Index(None, "org_id", "agent_id"),
)

agents = sa.Table(
    "agents",
    TENANT,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("folded_name", sa.Text, nullable=False, unique=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("role", sa.Text, nullable=False),
    sa.Column("active", sa.Boolean, nullable=False),
    sa.Column("instance_admin", sa.Boolean, nullable=False),
    sa.Column("persona", sa.Text),
    sa.Column("model", sa.Text),
    sa.Column("created_at", Moment, nullable=False),
)

spend = sa.Table(
    "spend",
    TENANT,
    sa.Column("month", sa.Text, primary_key=True),
    sa.Column("dollars", sa.Float, nullable=False),
)

# What each model's latest reply cost. Null if that is not known.
latest_costs = sa.Table(
    "latest_costs",
    TENANT,
    sa.Column("model", sa.Text, primary_key=True),
    sa.Column("dollars", sa.Float),
)

projects = sa.Table(
    "projects",
    TENANT,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("folded_name", sa.Text, nullable=False, unique=True),
    sa.Column("policy", Json, nullable=False),
    sa.Column("created_at", Moment, nullable=False),
)
