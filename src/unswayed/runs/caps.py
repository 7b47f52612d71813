"""The one check before every model call: the run's models and caps, and its organisation's."""

from dataclasses import dataclass

import sqlalchemy as sa

from unswayed.errors import Forbidden, Invalid
from unswayed.orgs import allowance, spend
from unswayed.orgs.callers import Directory
from unswayed.orgs.resources import Org
from unswayed.runs.tables import calls, runs
from unswayed.store.tenant import Tx

_LIMITS = sa.select(*runs.c["models", "max_calls", "max_cost"]).where(
    runs.c.id == sa.bindparam("id")
)
_PAID_IN_FLIGHT = (
    sa.select(sa.func.count())
    .select_from(calls.join(runs))
    .where(calls.c.open_in > 0, calls.c.open_in == runs.c.epoch, calls.c.cost.is_(None))
)
# So many calls may always be in flight, which lets one panel answer at once.
FEW = 4


@dataclass
class Used:
    """The calls since the last retry, and the dollars since the start. Calls in flight count."""

    calls: int = 0
    dollars: float = 0


class Refused(Exception):
    """The call may not leave. A cap stops the whole run; a forbidden model fails only its seat."""

    def __init__(self, cause: str, *, by_cap: bool) -> None:
        super().__init__(cause)
        self.by_cap = by_cap


def check(tx: Tx, run: str, used: Used, org: Org, directory: Directory, model: str) -> None:
    models, max_calls, max_cost = tx.execute(_LIMITS, {"id": run}).one()
    if model not in models:
        raise Refused(f"{model} was not chosen for this run.", by_cap=False)
    try:
        allowance.must_be_allowed(org, model)
        allowance.must_be_served(directory, model)
    except Forbidden as refusal:
        raise Refused(refusal.detail, by_cap=False) from None
    if max_cost is not None and allowance.is_reached(max_cost, used.dollars):
        cause = f"The run reached its cap on cost, ${max_cost:g}. Retry with a higher one."
        raise Refused(cause, by_cap=True)
    try:
        allowance.must_be_affordable(tx, org, directory.settings, model, max_cost)
    except (Forbidden, Invalid) as refusal:
        raise Refused(refusal.detail, by_cap=True) from None
    if used.calls >= max_calls:
        cause = f"The run reached its cap of {max_calls} calls. Retry to allow as many more."
        raise Refused(cause, by_cap=True)


def must_wait(tx: Tx, org: Org, model: str, forecast: float | None) -> bool:
    """Whether the calls in flight may spend the rest of the budget, at this one's cost each."""
    if org.monthly_budget is None or forecast == 0:
        return False
    in_flight = tx.execute(_PAID_IN_FLIGHT).scalar_one()
    if in_flight < FEW:
        return False
    each = [cost for cost in (forecast, spend.latest_cost(tx, model)) if cost is not None]
    if not each:
        return True
    return allowance.is_reached(org.monthly_budget, spend.this_month(tx) + in_flight * max(each))
