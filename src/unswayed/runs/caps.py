"""The one check before every model call: the run's models and caps, and its organisation's."""

from dataclasses import dataclass

import sqlalchemy as sa

from unswayed.errors import Forbidden, Invalid
from unswayed.orgs import allowance
from unswayed.orgs.resources import Org
from unswayed.runs.tables import runs
from unswayed.settings import Settings
from unswayed.store.tenant import Tx

_LIMITS = sa.select(*runs.c["models", "max_calls", "max_cost"]).where(
    runs.c.id == sa.bindparam("id")
)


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


def check(tx: Tx, run: str, used: Used, org: Org, settings: Settings, model: str) -> None:
    models, max_calls, max_cost = tx.execute(_LIMITS, {"id": run}).one()
    if model not in models:
        raise Refused(f"{model} was not chosen for this run.", by_cap=False)
    try:
        allowance.must_be_allowed(org, model)
    except Forbidden as refusal:
        raise Refused(refusal.detail, by_cap=False) from None
    if max_cost is not None and allowance.is_reached(max_cost, used.dollars):
        cause = f"The run reached its cap on cost, ${max_cost:g}. Retry with a higher one."
        raise Refused(cause, by_cap=True)
    try:
        allowance.must_be_affordable(tx, org, settings, model, max_cost)
    except (Forbidden, Invalid) as refusal:
        raise Refused(refusal.detail, by_cap=True) from None
    if used.calls >= max_calls:
        cause = f"The run reached its cap of {max_calls} calls. Retry to allow as many more."
        raise Refused(cause, by_cap=True)
