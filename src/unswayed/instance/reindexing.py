"""Fills the index and the track record after an upgrade. A revision must not run today's code."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from unswayed.councils import state as council_state
from unswayed.councils.tables import councils
from unswayed.debates.tables import debates, messages
from unswayed.proposals import cases, indexing, storage
from unswayed.proposals.tables import is_no_backtest, proposals
from unswayed.runs import search
from unswayed.runs.tables import search_terms
from unswayed.store.tenant import Tx

_AT_ONCE = 100


def index_missing(tx: Tx) -> None:
    for ids in _missing(tx, proposals, is_no_backtest):
        for proposal in storage.load_all(tx, ids):
            indexing.index_changes(tx, None, proposal)
            cases.save(tx, proposal)
    for ids in _missing(tx, councils):
        for council in (council_state.load(tx, id) for id in ids):
            search.begin(tx, council.id, "council", council.question)
            search.add(tx, council.id, council.texts)
    for ids in _missing(tx, debates):
        topics = sa.select(debates.c.id, debates.c.topic).where(debates.c.id.in_(ids))
        for id, topic in tx.execute(topics).all():
            said = sa.select(messages.c.content).filter_by(debate_id=id)
            search.begin(tx, id, "debate", topic)
            search.add(tx, id, tx.execute(said.where(messages.c.kind != "notice")).scalars().all())


def _missing(tx: Tx, table: sa.Table, *where: sa.ColumnElement[bool]) -> Iterator[Sequence[str]]:
    is_indexed = sa.exists().where(search_terms.c.run_id == table.c.id)
    ids = tx.execute(sa.select(table.c.id).where(~is_indexed, *where)).scalars().all()
    return (ids[start : start + _AT_ONCE] for start in range(0, len(ids), _AT_ONCE))
