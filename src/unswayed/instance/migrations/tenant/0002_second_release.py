"""All that 0.2.0 changes in an organisation's store."""

import hashlib
import itertools
from collections import defaultdict

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import TSVECTOR

revision = "0002"
down_revision = "0001"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    """Adds all, fills it from the old columns, then drops those, so each table is rebuilt once."""
    _add_tables()
    _add_snapshots()
    _add_columns()
    op.execute("UPDATE calls SET charged = COALESCE(cost, 0)")
    # A notice said that the model had read only part of its prompt, which is now a failure.
    op.execute("UPDATE calls SET error = notice WHERE notice IS NOT NULL")
    _fill_headers()
    _list_models()
    _split_prompts()
    _fill_briefs()
    _hold_caved_votes()
    _make_findings()
    _rebuild_tables()
    _add_search()
    _add_track_record()
    _add_access()
    _add_versions()


def _add_tables() -> None:
    op.create_table(
        "latest_costs",
        sa.Column("model", KEY, nullable=False),
        sa.Column("dollars", sa.Float()),
        sa.PrimaryKeyConstraint("model", name=op.f("pk_latest_costs")),
    )
    op.create_table(
        "prompt_texts",
        sa.Column("run_id", KEY, nullable=False),
        sa.Column("digest", KEY, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"], ["runs.id"], name=op.f("fk_prompt_texts_run_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", "digest", name=op.f("pk_prompt_texts")),
    )
    op.create_table(
        "lookups",
        sa.Column("run_id", KEY, nullable=False),
        sa.Column("path", KEY, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("failed", sa.Boolean(), nullable=False),
        sa.Column("digests", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"], ["runs.id"], name=op.f("fk_lookups_run_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", "path", "number", name=op.f("pk_lookups")),
    )


def _add_track_record() -> None:
    """Its cases are filled in once the store has this release's shape."""
    op.create_table(
        "cases",
        sa.Column("proposal_id", KEY, nullable=False),
        sa.Column("panel", sa.Text(), nullable=False),
        sa.Column("summary", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["proposal_id"], ["proposals.id"], op.f("fk_cases_proposal_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("proposal_id", name=op.f("pk_cases")),
    )
    op.create_index(op.f("ix_cases_panel"), "cases", ["panel"])
    op.add_column("proposals", sa.Column("trust", sa.JSON()))
    op.add_column("proposals", sa.Column("backtest", sa.Text()))
    op.create_index(op.f("ix_proposals_backtest"), "proposals", ["backtest"])


def _add_access() -> None:
    op.add_column("agents", sa.Column("email", sa.Text()))
    op.add_column("agents", sa.Column("muted", sa.JSON(), server_default="[]", nullable=False))
    op.add_column("agents", sa.Column("identity", sa.Text()))
    for column in ("email", "identity"):
        op.create_index(op.f(f"ix_agents_{column}"), "agents", [column], unique=True)
    op.add_column(
        "projects", sa.Column("private", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.create_table(
        "project_members",
        sa.Column("project_id", KEY, nullable=False),
        sa.Column("agent_id", KEY, nullable=False),
        *(
            sa.ForeignKeyConstraint(
                [f"{of}_id"], [f"{of}s.id"], op.f(f"fk_project_members_{of}_id"), ondelete="CASCADE"
            )
            for of in ("project", "agent")
        ),
        sa.PrimaryKeyConstraint("project_id", "agent_id", name=op.f("pk_project_members")),
    )
    op.create_table(
        "audit_log",
        sa.Column("id", KEY, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        *(
            sa.Column(name, sa.Text(), nullable=False)
            for name in ("by", "by_name", "action", "subject", "detail")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audit_log")),
    )
    with op.batch_alter_table("deliveries") as deliveries:
        deliveries.alter_column("target_id", nullable=True)
        deliveries.add_column(sa.Column("agent_id", sa.Text()))


def _add_versions() -> None:
    op.create_table(
        "catalog_versions",
        sa.Column("kind", KEY, nullable=False),
        sa.Column("entry_id", KEY, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("by", sa.Text()),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "entry_id", "version", name=op.f("pk_catalog_versions")),
    )
    op.add_column("councils", sa.Column("strategy_version", sa.Integer()))


def _add_snapshots() -> None:
    op.create_table(
        "snapshots",
        sa.Column("id", KEY, nullable=False),
        sa.Column("files", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_snapshots")),
    )
    for table, key, value in (
        ("snapshot_parts", ("position", sa.Integer()), ("data", sa.LargeBinary())),
        ("snapshot_uploads", ("agent_id", KEY), ("at", sa.DateTime())),
    ):
        op.create_table(
            table,
            sa.Column("snapshot_id", KEY, nullable=False),
            sa.Column(*key, nullable=False),
            sa.Column(*value, nullable=False),
            sa.ForeignKeyConstraint(
                ["snapshot_id"],
                ["snapshots.id"],
                op.f(f"fk_{table}_snapshot_id"),
                ondelete="CASCADE",
            ),
            sa.PrimaryKeyConstraint("snapshot_id", key[0], name=op.f(f"pk_{table}")),
        )
    op.add_column("runs", sa.Column("snapshot_id", KEY))


def _add_search() -> None:
    """It is filled once the store has this release's shape."""
    op.create_table(
        "search_terms",
        sa.Column(
            "number",
            sa.BigInteger().with_variant(sa.Integer(), "sqlite"),
            nullable=False,
            autoincrement=False,
        ),
        sa.Column("run_id", KEY, nullable=False),
        sa.Column("terms", sa.Text().with_variant(TSVECTOR(), "postgresql"), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"], ["runs.id"], name=op.f("fk_search_terms_run_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_search_terms")),
        sa.UniqueConstraint("run_id", name=op.f("uq_search_terms_run_id")),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.execute("CREATE INDEX ix_search_terms_terms ON search_terms USING gin (terms)")
        return
    op.execute(
        "CREATE VIRTUAL TABLE search_index USING "
        "fts5(terms, content='', tokenize=ascii, detail=none, columnsize=0)"
    )
    add = "INSERT INTO search_index (rowid, terms) VALUES (new.number, new.terms);"
    drop = (
        "INSERT INTO search_index (search_index, rowid, terms) "
        "VALUES ('delete', old.number, old.terms);"
    )
    for change, then in (("insert", add), ("delete", drop), ("update", f"{drop} {add}")):
        op.execute(
            f"CREATE TRIGGER search_{change} AFTER {change.upper()} ON search_terms "
            f"BEGIN {then} END"
        )


def _add_columns() -> None:
    op.add_column("runs", sa.Column("models", sa.JSON()))
    op.add_column("runs", sa.Column("created_at", sa.DateTime()))
    op.add_column("runs", sa.Column("project_id", KEY))
    op.add_column("calls", sa.Column("messages", sa.JSON()))
    op.add_column("calls", sa.Column("charged", sa.Float()))
    op.add_column("calls", sa.Column("open_in", sa.Integer()))
    op.add_column("calls", sa.Column("refused", sa.Text()))
    op.add_column("calls", sa.Column("tool_calls", sa.Text()))
    op.create_index(op.f("ix_calls_open_in"), "calls", ["open_in"])
    op.add_column("files", sa.Column("created_by", sa.Text()))
    op.add_column("councils", sa.Column("stand_in", sa.JSON()))
    op.add_column("councils", sa.Column("rewrite", sa.JSON()))
    op.add_column("councils", sa.Column("text_kind", sa.Text()))
    op.add_column("debate_rounds", sa.Column("amended_by", sa.Text()))
    op.add_column("debate_rounds", sa.Column("text_kind", sa.Text()))
    op.add_column("debates", sa.Column("conclusion", sa.JSON()))
    op.add_column("debate_messages", sa.Column("citation", sa.JSON()))
    op.add_column("crux_lines", sa.Column("citation", sa.JSON()))
    op.add_column("opinions", sa.Column("choice", sa.Text()))
    op.add_column("proposals", sa.Column("choice", sa.Text()))
    op.add_column("proposals", sa.Column("supersedes", sa.Text()))
    op.create_index(op.f("ix_proposals_supersedes"), "proposals", ["supersedes"])
    lists = {
        "debate_rounds": ("findings", "carried", "examining", "skipped"),
        "opinions": ("details", "conditions"),
        "proposals": ("rules", "options", "cites", "related", "outcomes"),
    }
    for table, columns in lists.items():
        for column in columns:
            op.add_column(table, sa.Column(column, sa.JSON(), server_default="[]", nullable=False))
    op.add_column(
        "proposals", sa.Column("other_attempts", sa.JSON(), server_default="[]", nullable=False)
    )
    op.add_column(
        "proposals", sa.Column("advisory", sa.Boolean(), server_default=sa.false(), nullable=False)
    )


def _rebuild_tables() -> None:
    with op.batch_alter_table("runs") as runs:
        runs.alter_column("models", nullable=False)
        runs.alter_column("created_at", nullable=False)
        runs.drop_column("providers")
        runs.create_foreign_key(op.f("fk_runs_project_id"), "projects", ["project_id"], ["id"])
        runs.create_index(op.f("ix_runs_project_id_id"), ["project_id", "id"])
        runs.create_foreign_key(op.f("fk_runs_snapshot_id"), "snapshots", ["snapshot_id"], ["id"])
        runs.create_index(op.f("ix_runs_snapshot_id"), ["snapshot_id"])
    with op.batch_alter_table("calls") as calls:
        calls.alter_column("charged", nullable=False)
        calls.alter_column("messages", nullable=False)
        for column in ("notice", "shared", "task"):
            calls.drop_column(column)
    with op.batch_alter_table("debate_rounds") as rounds:
        rounds.drop_column("concerns")
    op.drop_index(op.f("ix_proposals_project_id_id"), "proposals")
    # A council's draft is read from its events, so voided text has one place to be deleted from.
    for table, own in {"proposals": ["project_id"], "debates": [], "councils": ["draft"]}.items():
        with op.batch_alter_table(table) as batch:
            for column in ("created_by", "created_at", *own):
                batch.drop_column(column)


def _fill_headers() -> None:
    """Councils and debates go to the project `default`, so they stay visible."""
    kinds = {"proposals": "proposals.project_id", "debates": "'default'", "councils": "'default'"}
    for table, project in kinds.items():
        op.execute(
            f"UPDATE runs SET (created_at, project_id) = (SELECT {table}.created_at, {project} "
            f"FROM {table} WHERE {table}.id = runs.id) WHERE id IN (SELECT id FROM {table})"
        )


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


def _split_prompts() -> None:
    execute = op.get_bind().execute
    names = ("run_id", "path", "number", "shared", "task")
    calls = sa.table("calls", *map(sa.column, names), sa.column("messages", sa.JSON))
    texts = sa.table("prompt_texts", *map(sa.column, ("run_id", "digest", "text")))
    for run in execute(sa.select(calls.c.run_id).distinct()).scalars().all():
        of_run, kept = calls.c.run_id == run, {}
        for _, path, number, shared, task in execute(
            sa.select(*calls.c[names]).where(of_run)
        ).all():
            messages = []
            for role, text in (("system", shared), ("user", task)):
                if text:
                    kept[digest := hashlib.sha256(text.encode()).hexdigest()[:32]] = text
                    messages.append([role, digest])
            this = (of_run, calls.c.path == path, calls.c.number == number)
            execute(calls.update().where(*this).values(messages=messages))
        for digest, text in kept.items():
            execute(texts.insert().values(run_id=run, digest=digest, text=text))


def _fill_briefs() -> None:
    execute = op.get_bind().execute
    proposals = sa.table("proposals", sa.column("id"), sa.column("voters", sa.JSON))
    for id, voters in execute(proposals.select()).all():
        filled = [voter | {"brief": voter["brief"] or ""} for voter in voters]
        execute(proposals.update().where(proposals.c.id == id).values(voters=filled))


def _hold_caved_votes() -> None:
    """Each project stored the old default, `show`, whether or not anyone chose it."""
    execute = op.get_bind().execute
    projects = sa.table("projects", sa.column("id", sa.Text), sa.column("policy", sa.JSON))
    for id, policy in execute(sa.select(projects)).all():
        if policy.get("flags", {}).get("caved") == "show":
            policy["flags"]["caved"] = "hold"
            execute(projects.update().where(projects.c.id == id).values(policy=policy))


def _make_findings() -> None:
    """Each group of concerns becomes a finding: major if a voter who rejected raised it."""
    execute = op.get_bind().execute

    def table(name: str, plain: str, lists: str) -> sa.TableClause:
        in_json = (sa.column(column, sa.JSON) for column in lists.split())
        return sa.table(name, *map(sa.column, plain.split()), *in_json)

    opinions = table("opinions", "proposal_id round agent_id vote", "concerns details")
    rounds = table("debate_rounds", "proposal_id number revealed description", "concerns findings")
    for id, voters in execute(table("proposals", "id", "voters").select()).all():
        said: dict[int, list[tuple[str, str, str]]] = defaultdict(list)
        of_it = opinions.c.proposal_id == id
        for _, number, agent, vote, texts, _ in execute(opinions.select().where(of_it)).all():
            severity = "major" if vote == "reject" else "minor"
            said[number] += [(agent, text, severity) for text in texts]
            this = (of_it, opinions.c.round == number, opinions.c.agent_id == agent)
            details = [{"severity": severity}] * len(texts)
            execute(opinions.update().where(*this).values(details=details))
        numbers = itertools.count(1)
        revealed = rounds.select().where(rounds.c.proposal_id == id, rounds.c.revealed == sa.true())
        for _, number, _, text, groups, _ in execute(revealed.order_by(rounds.c.number)).all():
            places = {wording: n for n, group in enumerate(groups) for wording in group["texts"]}
            grouped = defaultdict(list)
            for concern in said[number]:
                grouped[places.get(concern[1], concern[1])].append(concern)
            findings = [
                _finding(f"{id}-{next(numbers)}", concerns, voters, text)
                for concerns in grouped.values()
            ]
            this_round = (rounds.c.proposal_id == id, rounds.c.number == number)
            execute(rounds.update().where(*this_round).values(findings=findings))


def _finding(
    id: str, concerns: list[tuple[str, str, str]], voters: list[dict[str, str]], text: str
) -> dict[str, object]:
    raisers = [voter for voter in voters if any(voter["id"] == one[0] for one in concerns)]
    return {
        "id": id,
        "origin": id,
        "severity": "major" if any(one[2] == "major" for one in concerns) else "minor",
        "concerns": [{"agent_id": agent, "text": wording} for agent, wording, _ in concerns],
        "raised_by": {voter["id"]: voter["name"] for voter in raisers},
        "by_seats": all(voter["kind"] == "model" for voter in raisers),
        "version": hashlib.sha256(text.encode()).hexdigest()[:16],
    }
