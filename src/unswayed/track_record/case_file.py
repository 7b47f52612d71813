"""A file of past cases: JSON objects one after another, or an array of them."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from unswayed.errors import Invalid, TooLarge
from unswayed.proposals.concerns import plain
from unswayed.text import files
from unswayed.text.fields import refusal
from unswayed.track_record.bodies import PastCase

MOST_CASES = 5000

_SHAPE = 'Write one case on each line, as {"text": "…", "outcome": "approved"}.'
_NEXT = re.compile(r"[^\s,]")


def read(name: str, data: bytes) -> list[PastCase]:
    """All of it is checked. A case that stands twice is given once."""
    found: dict[tuple[str, ...], tuple[str, PastCase]] = {}
    for place, fields in _objects(name, files.decode(name, data)):
        case = _case(f"{name}, {place}", fields)
        key = (plain(case.text), *sorted(map(plain, case.options)))
        first, same = found.setdefault(key, (place, case))
        if (same.outcome, plain(same.choice or "")) != (case.outcome, plain(case.choice or "")):
            raise Invalid(f"{name}, {place}: {first} has the same text, with another outcome.")
        if len(found) > MOST_CASES:
            raise TooLarge(f"{name} has more than {MOST_CASES:,} cases. Split it.")
    if not found:
        raise Invalid(f"{name} has no cases. {_SHAPE}")
    return [case for _, case in found.values()]


def _objects(name: str, text: str) -> Iterator[tuple[str, Any]]:
    """Each with where it stands."""
    decoder, end, counted, line = json.JSONDecoder(object_pairs_hook=_once_each), 0, 0, 1
    while start := _NEXT.search(text, end):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            raise Invalid(f"{name}, {where}: it is not JSON ({error.msg}). {_SHAPE}") from None
        except (ValueError, RecursionError) as error:
            raise Invalid(f"{name}, line {line}: {error}.") from None
        if isinstance(value, list):
            yield from ((f"case {number}", one) for number, one in enumerate(value, 1))
        else:
            yield f"line {line}", value


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for name, count in Counter(name for name, _ in pairs).most_common(1):
        if count > 1:
            raise ValueError(f"the field {name[:50]!r} is given twice")
    return dict(pairs)


def _case(place: str, fields: Any) -> PastCase:
    if not isinstance(fields, dict):
        raise Invalid(f"{place}: it is not a case. {_SHAPE}")
    try:
        # A table's export has every column in every row.
        return PastCase(
            **{name: value for name, value in fields.items() if value not in (None, "")}
        )
    except ValidationError as error:
        raise Invalid(f"{place}: {refusal(error).detail}") from None
