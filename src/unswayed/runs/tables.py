import sqlalchemy as sa

from unswayed.snapshots.tables import snapshots
from unswayed.store.tables import TENANT, Json, Moment, Terms, part_of

# The header of a proposal, debate or council: whose it is, and how its model work stands.
runs = sa.Table(
    "runs",
    TENANT,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("error", sa.Text),
    sa.Column("created_by", sa.Text, nullable=False),
    sa.Column("max_calls", sa.Integer, nullable=False),
    sa.Column("max_cost", sa.Float),
    # The only models that the run may call.
    sa.Column("models", Json, nullable=False),
    # The queued job or the command that is working on the run. Others leave the run to it.
    sa.Column("holder", sa.Text),
    # Rises whenever the run changes hands, which fences off the worker that had it.
    sa.Column("epoch", sa.Integer, nullable=False),
    # Rises whenever the run gets new work, so that a worker about to finish looks again.
    sa.Column("wakes", sa.Integer, nullable=False),
    # Rises with each retry, which asks again where an earlier call failed.
    sa.Column("retries", sa.Integer, nullable=False),
    sa.Column("created_at", Moment, nullable=False),
    # With none, it is its author's alone.
    sa.Column("project_id", sa.Text, sa.ForeignKey("projects.id")),
    sa.Column("snapshot_id", sa.Text, sa.ForeignKey(snapshots.c.id), index=True),
    sa.Index(None, "project_id", "id"),
)

calls = sa.Table(
    "calls",
    TENANT,
    sa.Column("run_id", sa.Text, part_of("runs.id"), primary_key=True),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("stage", sa.Text, nullable=False),
    sa.Column("retry", sa.Integer, nullable=False),
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("at", Moment, nullable=False),
    sa.Column("input_tokens", sa.Integer, nullable=False),
    sa.Column("cached_tokens", sa.Integer, nullable=False),
    sa.Column("output_tokens", sa.Integer, nullable=False),
    sa.Column("cost", sa.Float),
    # What caps count: the cost, or an estimate for the prompt where that is unknown.
    sa.Column("charged", sa.Float, nullable=False),
    # The run's epoch as the call left, until it ends. In any other epoch, the call was stopped.
    sa.Column("open_in", sa.Integer, index=True),
    sa.Column("ask_again", sa.Boolean, nullable=False),
    sa.Column("error", sa.Text),
    sa.Column("quote", sa.Text),
    sa.Column("refused", sa.Text),
    # The long columns come last, so that SQLite need not read past them for the others.
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("tool_calls", sa.Text),
    # The prompt: for each message, its role and then the digests of the texts that join to it.
    sa.Column("messages", Json, nullable=False),
)

# What a run's prompts are made of. Each text is kept once, however many prompts hold it.
# A digest that is not here is that of an attached file's text.
texts = sa.Table(
    "prompt_texts",
    TENANT,
    sa.Column("run_id", sa.Text, part_of("runs.id"), primary_key=True),
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
)

# What a tool returned to the call at `path`, for the tool call at that place in its reply.
lookups = sa.Table(
    "lookups",
    TENANT,
    sa.Column("run_id", sa.Text, part_of("runs.id"), primary_key=True),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("failed", sa.Boolean, nullable=False),
    # Of the rows of `prompt_texts` that join to it.
    sa.Column("digests", Json, nullable=False),
)

search_terms = sa.Table(
    "search_terms",
    TENANT,
    sa.Column(
        "number",
        sa.BigInteger().with_variant(sa.Integer, "sqlite"),
        primary_key=True,
        autoincrement=False,
    ),
    sa.Column("run_id", sa.Text, part_of("runs.id"), nullable=False, unique=True),
    sa.Column("terms", Terms, nullable=False),
)

_ADD = "INSERT INTO search_index (rowid, terms) VALUES (new.number, new.terms);"
_DROP = (
    "INSERT INTO search_index (search_index, rowid, terms) "
    "VALUES ('delete', old.number, old.terms);"
)
_FULL_TEXT_INDEX = {
    "postgresql": ["CREATE INDEX ix_search_terms_terms ON search_terms USING gin (terms)"],
    "sqlite": [
        "CREATE VIRTUAL TABLE search_index USING "
        "fts5(terms, content='', tokenize=ascii, detail=none, columnsize=0)",
        f"CREATE TRIGGER search_insert AFTER INSERT ON search_terms BEGIN {_ADD} END",
        f"CREATE TRIGGER search_delete AFTER DELETE ON search_terms BEGIN {_DROP} END",
        f"CREATE TRIGGER search_update AFTER UPDATE ON search_terms BEGIN {_DROP} {_ADD} END",
    ],
}
for _dialect, _statements in _FULL_TEXT_INDEX.items():
    for _statement in _statements:
        sa.event.listen(search_terms, "after_create", sa.DDL(_statement).execute_if(_dialect))  # type: ignore[no-untyped-call]
