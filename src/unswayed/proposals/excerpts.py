"""The code that a seat is shown beside a diff, since a hunk alone hides what it relies on."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from unswayed.models.calls import estimate_tokens
from unswayed.snapshots.files import Snapshot
from unswayed.text import diffs, functions
from unswayed.text.diffs import Row


class Excerpt(NamedTuple):
    path: str
    is_whole: bool
    text: str

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text + self.path) + 20


def beside(rows: Sequence[Row], snapshot: Snapshot, room: int, *, whole: bool) -> list[Excerpt]:
    """The function around each hunk, and then with `whole` the whole files, as far as they fit."""
    chosen: dict[str, Excerpt] = {}
    choices = list(_choices(rows, snapshot))
    for excerpt in [short for short, _ in choices] + [long for _, long in choices if whole]:
        if not excerpt:
            continue
        more = excerpt.tokens - (chosen[excerpt.path].tokens if excerpt.path in chosen else 0)
        if more <= room:
            chosen[excerpt.path], room = excerpt, room - more
    return list(chosen.values())


def _choices(
    rows: Sequence[Row], snapshot: Snapshot
) -> Iterator[tuple[Excerpt | None, Excerpt | None]]:
    """For each file its functions and its whole text, unless the diff shows as much."""
    of_file: dict[str, list[Row]] = {}
    for row in rows:
        if row.path:
            of_file.setdefault(row.path, []).append(row)
    for path, own in of_file.items():
        if not (text := snapshot.text(path)):
            continue
        lines = text.removesuffix("\n").split("\n")
        if not all(_stands_in(lines, row) for row in own):
            continue
        shown = {row.number for row in own}
        wanted: set[int] = set()
        for is_change, run in groupby(own, lambda row: row.is_change):
            numbers = [row.line or 1 for row in run if row.text[1:].strip()]
            if is_change and numbers:
                function = set(functions.around(lines, numbers[0], numbers[-1]))
                wanted |= function if function - shown else set()
        short, long = (
            _excerpt(path, lines, numbers) if numbers - shown else None
            for numbers in (wanted, set(range(1, len(lines) + 1)))
        )
        yield short, long


def _stands_in(lines: Sequence[str], row: Row) -> bool:
    """A diff that was given as text may be of another revision than the snapshot."""
    if not row.number or not row.text.startswith((" ", "+")):
        return True
    line = lines[row.number - 1] if row.number <= len(lines) else ""
    return diffs.readable(line.rstrip()) == row.text[1:].rstrip("␍").rstrip()


def _excerpt(path: str, lines: Sequence[str], numbers: set[int]) -> Excerpt:
    written: list[str] = []
    for number in sorted(numbers):
        if written and number - 1 not in numbers:
            written.append("…")
        written.append(f"{number} {lines[number - 1].rstrip()}")
    return Excerpt(path, len(numbers) == len(lines), "\n".join(written))
