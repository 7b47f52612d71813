"""A run's caps on calls and cost, and its organisation's monthly budget."""

from dataclasses import dataclass

from unswayed.orgs import spend
from unswayed.store.tenant import Tenant


@dataclass
class Caps:
    """A call's cost is known only afterwards, so the calls in flight can pass a cap on cost."""

    max_calls: int
    max_cost: float | None
    monthly_budget: float | None
    calls: int = 0
    cost: float = 0

    async def take(self, tenant: Tenant) -> str | None:
        """Count one more call, or say which cap forbids it."""
        budget = self.monthly_budget
        if budget is not None and await tenant.reading(spend.this_month) >= budget:
            return (
                f"The organisation's monthly budget of ${budget:g} is spent. "
                "Ask an instance admin to raise it, then retry."
            )
        if self.max_cost is not None and self.cost >= self.max_cost:
            return f"The run reached its cap on cost, ${self.max_cost:g}. Retry with a higher one."
        if self.calls >= self.max_calls:
            return (
                f"The run reached its cap of {self.max_calls} calls. Retry to allow as many more."
            )
        self.calls += 1
        return None
