"""What is raised, lowered or struck out on a PDF's page, which only its geometry tells."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from unswayed.text.marks import marked

Matrix = list[float]

# In points.
_THICKEST_STROKE = 2


class _Piece(NamedTuple):
    text: str
    x: float
    y: float
    size: float


class Looks:
    """Hears a page as pypdf reads it."""

    def __init__(self) -> None:
        self._pieces: list[_Piece] = []
        # Each level stroke's height and right end, by its left end.
        self._strokes: dict[int, list[tuple[float, float]]] = defaultdict(list)
        self._pen = (0.0, 0.0)

    def note_text(self, text: str, page: Matrix, own: Matrix, _: Any, size: float) -> None:
        if text:
            size *= math.hypot(*own[2:4]) * math.hypot(*page[2:4])
            self._pieces.append(_Piece(text, *_placed(page, *own[4:]), size))

    def note_path(self, operator: bytes, operands: list[Any], page: Matrix) -> None:
        if len(operands) != {b"m": 2, b"l": 2, b"re": 4}.get(operator):
            return
        if not all(isinstance(operand, int | float) for operand in operands):
            return
        x, y, *sides = operands
        start, self._pen = self._pen, _placed(page, x, y)
        if sides:
            start = _placed(page, x + sides[0], y + sides[1])
        (left, one), (right, other) = sorted([start, self._pen])
        if operator != b"m" and abs(one - other) <= _THICKEST_STROKE:
            self._strokes[round(left)].append(((one + other) / 2, right))

    def marking(self, text: str) -> str:
        """The page's text with its marks, or as it is if the pieces do not make it up."""
        if "".join(piece.text for piece in self._pieces) != text:
            return text
        runs = groupby(self._each(), lambda found: found[1:])
        return "".join(marked("".join(one[0] for one in alike), *look) for look, alike in runs)

    def _each(self) -> Iterator[tuple[str, bool, str]]:
        base, before = _Piece("", 0, 0, 0), " "
        strokes: list[tuple[float, float]] = []
        for piece in self._pieces:
            rise, alignment = (piece.y - base.y) / (base.size or 1), ""
            touches = not (before[-1].isspace() or piece.text[0].isspace())
            if touches and piece.size < 0.85 * base.size and 0.05 < abs(rise) < 0.8:
                alignment = "superscript" if rise > 0 else "subscript"
            else:
                base = piece
            # A stroke must begin where some text does, as a chart's or a table's lines do not.
            strokes += (one for x in (-1, 0, 1) for one in self._strokes[round(piece.x) + x])
            least_right = piece.x + 0.3 * piece.size * max(len(piece.text.strip()), 1)
            strokes = [
                (height, right)
                for height, right in strokes
                if 0.15 * piece.size < height - piece.y < 0.5 * piece.size and right > least_right
            ]
            yield piece.text, bool(strokes) and "\n" not in piece.text, alignment
            before = piece.text


def _placed(matrix: Matrix, x: float, y: float) -> tuple[float, float]:
    a, b, c, d, e, f = matrix
    return a * x + c * y + e, b * x + d * y + f
