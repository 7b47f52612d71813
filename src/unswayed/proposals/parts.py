"""A change that is too large for a model's window, cut into parts that it reads one by one."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from unswayed.models.calls import estimate_tokens
from unswayed.text.diffs import Row

Part = list[Row]


def size(rows: Sequence[Row]) -> int:
    return estimate_tokens("\n".join(row.numbered for row in rows)) + 1


def split(rows: Sequence[Row], room: int) -> list[Part]:
    """Every row once, in order. A file is cut only if it must be, and a hunk likewise."""
    parts: list[Part] = []
    used = room
    for piece in _pieces(rows, room):
        if used + size(piece) > room:
            path, is_midway = piece[-1].path, bool(parts and parts[-1][-1].path == piece[-1].path)
            parts.append([Row(f"[{path}, continued]")] if path and is_midway else [])
            used = size(parts[-1])
        parts[-1] += piece
        used += size(piece)
    return parts


def _pieces(rows: Sequence[Row], room: int) -> Iterator[Sequence[Row]]:
    for _, alike in groupby(_hunks(rows), lambda hunk: hunk[-1].path):
        hunks = list(alike)
        if size(file := [row for hunk in hunks for row in hunk]) <= room:
            yield file
            continue
        for hunk in hunks:
            yield from [hunk] if size(hunk) <= room else ([row] for row in hunk)


def _hunks(rows: Sequence[Row]) -> Iterator[Part]:
    """Each with the headers before it."""
    hunk: Part = []
    for row in rows:
        if hunk and hunk[-1].path and not row.path:
            yield hunk
            hunk = []
        hunk.append(row)
    if hunk:
        yield hunk
