"""The words that a diff changes. A small model overlooks them, or takes the old for the new."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from os.path import commonprefix

from unswayed.text.diffs import Row
from unswayed.text.showing import one_line

_TOKEN = re.compile(r"\s*(?:[\w.]+|[<>=!&|]+|\S)")
_LONGEST_LINE = 200


def of(rows: Sequence[Row]) -> Iterator[tuple[str, str]]:
    """The old and the new words at each place. One is empty where lines only come or go."""
    for is_change, run in groupby(rows, lambda row: row.is_change):
        lines = [row.text for row in run if is_change and row.text[1:].strip()]
        old, new = ([line[1:] for line in lines if line[0] == sign] for sign in "-+")
        if len(old) == len(new):
            yield from filter(None, map(_difference, old, new))
        elif not (old and new):
            yield one_line(" ".join(old), _LONGEST_LINE), one_line(" ".join(new), _LONGEST_LINE)


def _difference(old_line: str, new_line: str) -> tuple[str, str] | None:
    """With one token before it, so that a removal has something to stand on."""
    if max(len(old_line), len(new_line)) > _LONGEST_LINE:
        return None
    old, new = _TOKEN.findall(old_line), _TOKEN.findall(new_line)
    start = len(commonprefix([old, new]))  # noqa: RUF071 (these are not paths)
    end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))  # noqa: RUF071
    if old == new or not start:
        return None
    was, now = ("".join(one[start - 1 : len(one) - end]).strip() for one in (old, new))
    return was, now
