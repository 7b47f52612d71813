"""What an organisation's calls cost, by month. Deleting the calls refunds nothing."""

import sqlalchemy as sa

from unswayed.orgs.tables import spend
from unswayed.store.tenant import Tx


def this_month(tx: Tx) -> float:
    query = sa.select(spend.c.dollars).where(spend.c.month == f"{tx.now:%Y-%m}")
    return float(tx.execute(query).scalar() or 0)


def add(tx: Tx, dollars: float) -> None:
    month = f"{tx.now:%Y-%m}"
    raised = spend.update().where(spend.c.month == month).values(dollars=spend.c.dollars + dollars)
    if not tx.execute(raised).rowcount:
        tx.execute(spend.insert().values(month=month, dollars=dollars))
