"""What a ranker must send back, and what makes it count."""

import re
from functools import cache

from pydantic import BaseModel, Field

from unswayed.models.replies import Unusable

_NO_DISSENT = re.compile(r"\W*(null|none|nil|n/?a|no|nothing|no dissent)?\W*", re.IGNORECASE)


class Verdict(BaseModel):
    reasons: str
    order: list[str]
    dissent: str | None = None


@cache
def shape(labels: tuple[str, ...]) -> type[Verdict]:
    """The schema offers the labels, but `order` checks them: a spoilt ballot keeps its dissent."""
    count = len(labels)

    class Ranking(Verdict):
        order: list[str] = Field(
            description="Every label once, the best answer first.",
            json_schema_extra={
                "items": {"type": "string", "enum": list(labels)},
                "minItems": count,
                "maxItems": count,
            },
        )

    return Ranking


def order(verdict: Verdict, labels: dict[str, str]) -> list[str]:
    members = {label.casefold(): member for label, member in labels.items()}
    given = [label.strip().casefold() for label in verdict.order]
    if sorted(given) != sorted(members):
        raise Unusable(f"The order must hold each of these exactly once: {', '.join(labels)}.")
    return [members[label] for label in given]


def dissent(verdict: Verdict) -> str | None:
    return None if _NO_DISSENT.fullmatch(verdict.dissent or "") else verdict.dissent
