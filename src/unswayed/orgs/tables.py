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
    sa.Column("sign_on", Json),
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
    sa.Column("email", sa.Text),
    sa.Column("muted", Json, nullable=False, server_default="[]"),
    # Who it is to the provider of single sign-on: its issuer, a space, and its subject.
    sa.Column("identity", sa.Text),
    sa.Index(None, "email", unique=True),
    sa.Index(None, "identity", unique=True),
)
can_sign_on = agents.c.email.is_not(None) | agents.c.identity.is_not(None)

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
    sa.Column("private", sa.Boolean, nullable=False, server_default=sa.false()),
)

members = sa.Table(
    "project_members",
    TENANT,
    sa.Column("project_id", sa.Text, part_of("projects.id"), primary_key=True),
    sa.Column("agent_id", sa.Text, part_of("agents.id"), primary_key=True),
)

audit_log = sa.Table(
    "audit_log",
    TENANT,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("at", Moment, nullable=False),
    sa.Column("by", sa.Text, nullable=False),
    sa.Column("by_name", sa.Text, nullable=False),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("detail", sa.Text, nullable=False),
)
