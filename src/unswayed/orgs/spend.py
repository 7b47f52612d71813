"""What an organisation's calls cost, by month. Deleting the calls refunds nothing."""

import sqlalchemy as sa

from unswayed.orgs.tables import spend, unpriced
from unswayed.store.tenant import Tx


def this_month(tx: Tx) -> float:
    query = sa.select(spend.c.dollars).where(spend.c.month == f"{tx.now:%Y-%m}")
    return float(tx.execute(query).scalar() or 0)


def add(tx: Tx, dollars: float) -> None:
    month = f"{tx.now:%Y-%m}"
    raised = spend.update().where(spend.c.month == month).values(dollars=spend.c.dollars + dollars)
    if not tx.execute(raised).rowcount:
        tx.execute(spend.insert().values(month=month, dollars=dollars))


def is_unpriced(tx: Tx, model: str) -> bool:
    return tx.execute(sa.select(unpriced).where(unpriced.c.model == model)).first() is not None


def note_unpriced(tx: Tx, model: str, is_so: bool) -> None:
    if is_so != is_unpriced(tx, model):
        forget = unpriced.delete().where(unpriced.c.model == model)
        tx.execute(unpriced.insert().values(model=model) if is_so else forget)
