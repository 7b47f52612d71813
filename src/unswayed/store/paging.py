"""Lists come a page at a time, by cursor, so that a late page costs what the first does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import sqlalchemy as sa

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    next: str | None


@dataclass(frozen=True)
class Paging:
    limit: int = 50
    after: str | None = None

    def of(self, query: Any, key: sa.ColumnElement[str], *, newest_first: bool = True) -> Any:
        """The query for this page and one row more, which tells `page` that more follow."""
        if self.after:
            query = query.where(key < self.after if newest_first else key > self.after)
        return query.order_by(key.desc() if newest_first else key).limit(self.limit + 1)

    def page(self, found: Sequence[T]) -> Page[T]:
        """`found` are resources whose `id` is the key."""
        last: Any = found[self.limit - 1] if len(found) > self.limit else None
        return Page(list(found[: self.limit]), last.id if last else None)
