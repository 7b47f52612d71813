"""What a file's reader marked as not read, for the notices of a result."""

import re
from collections.abc import Iterable, Iterator

_MARK = re.compile(r"\[(?:Page (\d{1,6}) is a picture, and was|(an? [a-z ]{1,20}),) not read\.?\]")
_MOST = 20


def notices(texts: Iterable[tuple[str, str]]) -> list[str]:
    """One for each named text that holds such a mark."""
    found = ((name, list(dict.fromkeys(_parts(text)))) for name, text in texts)
    return [
        f"In {name}, this was not read: {', '.join(parts[:_MOST])}"
        + (" and more." if parts[_MOST:] else ".")
        for name, parts in found
        if parts
    ]


def _parts(text: str) -> Iterator[str]:
    return (thing or f"page {page} (a picture)" for page, thing in _MARK.findall(text))
