"""What a ranker must send back, what makes it count, and what its labels mean to a reader."""

from collections.abc import Mapping
from functools import cache

import regex
from pydantic import BaseModel, Field

from unswayed.councils.state import State
from unswayed.models.replies import Unusable

# A label's letter by itself, whatever the language of the word before it.
_MARK = regex.compile(r"(?<![\p{Latin}\d])[A-Z](?![\p{Latin}\d])")
# "A test is missing, I think" names no answer.
_ENGLISH_WORD = regex.compile(
    r"A(?<=(?:^|[.!?:\n])\s*A)(?= (?!and |or |is )\p{Ll})|(?<!Answer )\bI\b"
)


class RankerReply(BaseModel):
    reasons: str
    order: list[str]
    has_dissent: bool
    dissent: str | None = None


@cache
def shape(labels: tuple[str, ...]) -> type[RankerReply]:
    """The schema offers the labels, but `order` checks them: a spoilt ballot keeps its dissent."""
    count = len(labels)

    class Ranking(RankerReply):
        order: list[str] = Field(
            description="Every label once, the best answer first.",
            json_schema_extra={
                "items": {"type": "string", "enum": list(labels)},
                "minItems": count,
                "maxItems": count,
            },
        )

    return Ranking


def order(reply: RankerReply, labels: dict[str, str]) -> list[str]:
    """The members, best first. A label's letter is enough to name it."""
    given = [f"Answer {' '.join(_MARK.findall(label.upper()))}" for label in reply.order]
    if sorted(given) != sorted(labels):
        raise Unusable(f"The order must hold each of these exactly once: {', '.join(labels)}.")
    return [labels[label] for label in given]


def dissent(reply: RankerReply) -> str | None:
    return reply.dissent if reply.has_dissent and (reply.dissent or "").strip() else None


def named_in(text: str | None, labels: Mapping[str, str]) -> dict[str, str]:
    """Those of a ranker's labels that the text uses, in full or by their letter."""
    marks = _MARK.findall(_ENGLISH_WORD.sub("", text or ""))
    return {label: member for label, member in labels.items() if label.split()[-1] in marks}


def legend(state: State, labels: Mapping[str, str]) -> str:
    return " ".join(f"{label} is by {state.seat(id).name}." for label, id in labels.items())
