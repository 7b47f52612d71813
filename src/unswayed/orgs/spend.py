"""What an organisation's calls cost, by month. Deleting the calls refunds nothing."""

import sqlalchemy as sa

from unswayed.orgs.tables import latest_costs, spend
from unswayed.store.tenant import Tx

_THIS = latest_costs.c.model == sa.bindparam("name")
_LATEST, _NOTE = sa.select(latest_costs.c.dollars).where(_THIS), latest_costs.update().where(_THIS)


def this_month(tx: Tx) -> float:
    query = sa.select(spend.c.dollars).where(spend.c.month == f"{tx.now:%Y-%m}")
    return float(tx.execute(query).scalar() or 0)


def add(tx: Tx, dollars: float) -> None:
    month = f"{tx.now:%Y-%m}"
    raised = spend.update().where(spend.c.month == month).values(dollars=spend.c.dollars + dollars)
    if not tx.execute(raised).rowcount:
        tx.execute(spend.insert().values(month=month, dollars=dollars))


def is_unpriced(tx: Tx, model: str) -> bool:
    """Whether the model's latest reply was of unknown cost."""
    return tx.execute(_LATEST, {"name": model}).all() == [(None,)]


def latest_cost(tx: Tx, model: str) -> float | None:
    return tx.execute(_LATEST, {"name": model}).scalar()


def note_cost(tx: Tx, model: str, dollars: float | None) -> None:
    if not tx.execute(_NOTE, {"name": model, "dollars": dollars}).rowcount:
        tx.execute(latest_costs.insert().values(model=model, dollars=dollars))
