import sqlalchemy as sa

from unswayed.store.tables import TENANT, Json, Moment, part_of

proposals = sa.Table(
    "proposals",
    TENANT,
    sa.Column("id", sa.Text, part_of("runs.id"), primary_key=True),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("resolved_at", Moment),
    sa.Column("deadline", Moment, nullable=False),
    sa.Column("ref", sa.Text, index=True),
    sa.Column("complex", sa.Boolean, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("resolution", sa.Text),
    sa.Column("has_open_flags", sa.Boolean, nullable=False),
    sa.Column("policy", Json, nullable=False),
    sa.Column("voters", Json, nullable=False),
    sa.Column("history", Json, nullable=False),
    sa.Column("opposing_case", Json),
    sa.Column("other_attempts", Json, nullable=False, server_default="[]"),
    sa.Column("advisory", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("rules", Json, nullable=False, server_default="[]"),
    sa.Column("options", Json, nullable=False, server_default="[]"),
    sa.Column("choice", sa.Text),
    sa.Column("supersedes", sa.Text, index=True),
    sa.Column("cites", Json, nullable=False, server_default="[]"),
    sa.Column("related", Json, nullable=False, server_default="[]"),
    sa.Column("outcomes", Json, nullable=False, server_default="[]"),
    sa.Column("trust", Json),
    sa.Column("backtest", sa.Text, index=True),
    sa.Index(None, "status", "id"),
    sa.Index(None, "has_open_flags", "id"),
)

# Given IS NULL, SQLite would take the index on that column for a narrow one, and read every row.
is_no_backtest = sa.func.coalesce(proposals.c.backtest, "") == ""

rounds = sa.Table(
    "debate_rounds",
    TENANT,
    sa.Column("proposal_id", sa.Text, part_of("proposals.id"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("note", sa.Text),
    sa.Column("started_at", Moment, nullable=False),
    sa.Column("ended_at", Moment),
    sa.Column("revealed", sa.Boolean, nullable=False),
    sa.Column("followed_up", sa.Boolean, nullable=False),
    sa.Column("failures", Json, nullable=False),
    sa.Column("unchecked", Json, nullable=False),
    sa.Column("cards", Json, nullable=False),
    sa.Column("notices", Json, nullable=False),
    sa.Column("description", sa.Text, nullable=False),
    sa.Column("amended_by", sa.Text),
    sa.Column("text_kind", sa.Text),
    sa.Column("findings", Json, nullable=False, server_default="[]"),
    sa.Column("carried", Json, nullable=False, server_default="[]"),
    sa.Column("examining", Json, nullable=False, server_default="[]"),
    sa.Column("skipped", Json, nullable=False, server_default="[]"),
)

opinions = sa.Table(
    "opinions",
    TENANT,
    sa.Column("proposal_id", sa.Text, part_of("proposals.id"), primary_key=True),
    sa.Column("round", sa.Integer, primary_key=True),
    sa.Column("agent_id", sa.Text, primary_key=True),
    sa.Column("vote", sa.Text, nullable=False),
    sa.Column("reasoning", sa.Text, nullable=False),
    sa.Column("concerns", Json, nullable=False),
    sa.Column("changed_because", sa.Text),
    sa.Column("submitted_at", Moment, nullable=False),
    sa.Column("details", Json, nullable=False, server_default="[]"),
    sa.Column("choice", sa.Text),
    sa.Column("conditions", Json, nullable=False, server_default="[]"),
)

flags = sa.Table(
    "sycophancy_flags",
    TENANT,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("proposal_id", sa.Text, part_of("proposals.id"), nullable=False, index=True),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("round", sa.Integer, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("evidence", sa.Text, nullable=False),
    sa.Column("holds", sa.Boolean, nullable=False),
    sa.Column("flagged_at", Moment, nullable=False),
    sa.Column("reviewed", sa.Boolean, nullable=False),
    sa.Column("reviewed_by", sa.Text),
    sa.Column("reviewed_at", Moment),
    sa.Column("note", sa.Text),
    sa.Column("false_alarm", sa.Boolean, nullable=False),
)

# Who a proposal waits for, kept as it changes, so that an inbox is one short index scan.
inbox = sa.Table(
    "inbox",
    TENANT,
    sa.Column("agent_id", sa.Text, primary_key=True),
    sa.Column("proposal_id", sa.Text, part_of("proposals.id"), primary_key=True, index=True),
)

# What the track record needs of each proposal whose first round was revealed.
cases = sa.Table(
    "cases",
    TENANT,
    sa.Column("proposal_id", sa.Text, part_of("proposals.id"), primary_key=True),
    sa.Column("panel", sa.Text, nullable=False, index=True),
    sa.Column("summary", Json, nullable=False),
)
