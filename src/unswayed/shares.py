"""How often something happened, with the interval that so many cases allow."""

import math
from collections.abc import Iterable

from pydantic import BaseModel, Field

_Z = 1.96


class Share(BaseModel):
    count: int
    of: int
    low: float = Field(description="The 95% Wilson interval's lower end.")
    high: float

    @property
    def rate(self) -> float:
        return self.count / self.of if self.of else 0.0


def share(happened: Iterable[bool], cases: int | None = None) -> Share:
    """`cases` widens the interval where several results come from one case."""
    found = list(happened)
    if not found:
        return Share(count=0, of=0, low=0, high=1)
    rate, n = sum(found) / len(found), cases or len(found)
    middle = (n * rate + _Z**2 / 2) / (n + _Z**2)
    reach = _Z * math.sqrt(n * rate * (1 - rate) + _Z**2 / 4) / (n + _Z**2)
    low, high = round(middle - reach, 4), round(middle + reach, 4)
    return Share(count=sum(found), of=len(found), low=abs(low), high=high)
