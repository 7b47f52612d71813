"""The full-text index: FTS5 on SQLite, and GIN on PostgreSQL.

It is given only what all who see a deliberation may read, so a search cannot probe a seal.
"""

from collections.abc import Collection, Iterable

import sqlalchemy as sa

from unswayed.runs.resources import RunKind
from unswayed.runs.tables import search_terms as indexed
from unswayed.store.stamps import ordinal
from unswayed.store.tenant import Tx
from unswayed.text import search_terms

# PostgreSQL takes a megabyte of terms for a row.
MOST_TERMS = 50_000

_FTS = sa.table("search_index", sa.column("rowid"), sa.column("search_index"))
_THIS = indexed.c.run_id == sa.bindparam("run")
_NEW, _KNOWN = indexed.insert(), sa.select(indexed.c.terms).where(_THIS)
_CHANGE = indexed.update().where(_THIS)


def begin(tx: Tx, id: str, kind: RunKind, title: str) -> None:
    terms = _with({kind_tag(kind)}, search_terms.of_title(title))
    tx.execute(_NEW, {"number": ordinal(id), "run_id": id, "terms": _stored(terms)})


def add(tx: Tx, id: str, texts: Iterable[str | None], tags: Iterable[str] = ()) -> None:
    known = set(tx.execute(_KNOWN, {"run": id}).scalar_one().replace("'", "").split())
    terms = _with(known.union(tags), search_terms.of_texts(filter(None, texts)))
    if terms != known:
        tx.execute(_CHANGE, {"run": id, "terms": _stored(terms)})


def matching(tx: Tx, terms: Collection[str]) -> sa.Subquery:
    """The `run_id` of each that has all of these terms, and its `number`, which sorts as its id."""
    if tx.dialect == "sqlite":
        query = (
            sa.select(indexed.c.run_id, _FTS.c.rowid.label("number"))
            .join_from(_FTS, indexed, indexed.c.number == _FTS.c.rowid)
            .where(_FTS.c.search_index.op("MATCH")(" ".join(terms)))
        )
        return query.subquery()
    # Written out, so that the plan suits these terms: a rare one wants the index, a common one not.
    asked = sa.literal(" & ".join(terms), literal_execute=True)
    query = sa.select(indexed.c.run_id, indexed.c.number)
    return query.where(indexed.c.terms.op("@@", is_comparison=True)(asked)).subquery()


def newest(tx: Tx, terms: Collection[str], limit: int) -> list[str]:
    found = matching(tx, terms)
    query = sa.select(found.c.run_id).order_by(found.c.number.desc()).limit(limit)
    return list(tx.execute(query).scalars())


def kind_tag(kind: RunKind) -> str:
    return search_terms.tag("kind", kind)


def _with(known: set[str], more: set[str]) -> set[str]:
    return known.union(sorted(more - known)[: max(0, MOST_TERMS - len(known))])


def _stored(terms: set[str]) -> str:
    """As PostgreSQL writes a tsvector, so that an export is the same from both databases."""
    return " ".join(f"'{term}'" for term in sorted(terms))
