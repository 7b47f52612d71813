"""Code checks that a quote stands where a seat says that it does."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, islice

from unswayed.runs.resources import Citation
from unswayed.snapshots.files import Snapshot
from unswayed.text import diffs

# How many lines off a citation may be, and still be corrected.
REACH = 20
# A shorter quote, such as a bracket, is found anywhere and proves nothing, unless it is a line.
SHORTEST = 4

Lines = Sequence[tuple[int, str]]

_SPACE = re.compile(r"[\s␍]+")
_MARKUP = re.compile(r"""[*_`"'“”‘’]""")
# What a seat copies along with a line: its number, the diff's sign, or marks around it.
_MARGIN = re.compile(r"^(?:\s*\d+(?:[:|\t]| |$))?[-+]?|^`+|`+$", re.MULTILINE)
_GAP = re.compile(r"\[?(?:\.{3}|…)\]?")


@dataclass(frozen=True)
class Sources:
    """All that a seat may quote."""

    text: str
    is_diff: bool
    snapshot: Snapshot | None = None
    # Attached files by name, and what tools returned.
    files: Mapping[str, str] = field(default_factory=dict)
    looked_up: Sequence[str] = ()

    def check(self, given: Citation) -> Citation:
        """With the place corrected if the quote is near it. Otherwise as given, and not quoted."""
        path, line, quote = given.path and self._known(given.path), given.line, given.quote
        given = Citation(path=path, line=line, quote=quote)
        if not quote:
            return given
        for file in [path] if path else self._changed:
            # With no line given, the one in or nearest to the change is meant.
            near = [line] if line else [row.line or 0 for row in self._rows if row.path == file]
            found = [
                (min((abs(at - other) for other in near), default=0), removed, at)
                for removed in (False, True)
                for at in _lines_of(quote, self._lines(file, removed=removed))
            ]
            if found and (not line or min(found)[0] <= REACH):
                _, removed, at = min(found)
                return Citation(path=file, line=at, quote=quote, quoted=True, removed=removed)
        if path and (self._lines(path) or self._lines(path, removed=True)):
            return given
        texts = self.looked_up if path else [self.text, *self.files.values(), *self.looked_up]
        return given.model_copy(update={"quoted": any(is_in(quote, text) for text in texts)})

    def find(self, earlier: Citation) -> Citation:
        """A quote from an earlier text, however far it has moved. Not quoted if it is gone."""
        quote = earlier.quote or ""
        if not earlier.path:
            # What a tool returned is not at hand, so only a document can have lost its quote.
            texts = (self.text, *self.files.values())
            return Citation(quoted=self.is_diff or any(is_in(quote, text) for text in texts))
        lines = _lines_of(quote, self._lines(earlier.path, removed=earlier.removed))
        line = min(lines, key=lambda at: abs(at - (earlier.line or 0)), default=None)
        return Citation(path=earlier.path, line=line, quoted=line is not None)

    @cached_property
    def _rows(self) -> Sequence[diffs.Row]:
        return diffs.rows(self.text) if self.is_diff else ()

    @cached_property
    def _changed(self) -> list[str]:
        return list(dict.fromkeys(row.path for row in self._rows if row.path))

    def _known(self, path: str) -> str:
        """Without a diff's `b/`, or with the folders that were left off."""
        paths = {*self._changed, *self.files, *(self.snapshot.paths if self.snapshot else ())}
        short = re.sub(r"^(?:[ab.]?/)", "", path.strip())
        if exact := next((one for one in (path, short) if one in paths), None):
            return exact
        alike = [one for one in paths if one.endswith(f"/{short}")]
        return alike[0] if len(alike) == 1 else path

    def _lines(self, path: str, *, removed: bool = False) -> Lines:
        whole = self.snapshot.text(path) if self.snapshot else None
        if not removed and whole is not None:
            return list(enumerate(whole.split("\n"), 1))
        rows = [row for row in self._rows if row.path == path]
        if not (rows or removed) and path in self.files:
            return list(enumerate(self.files[path].split("\n"), 1))
        other_side = "+" if removed else "-"
        return [(r.line, r.text[1:]) for r in rows if r.line and not r.text.startswith(other_side)]


def _lines_of(quote: str, lines: Lines) -> list[int]:
    """Where the quote begins, whatever its spacing."""
    squeezed = [_SPACE.sub("", text) for _, text in lines]
    ends, whole = list(accumulate(map(len, squeezed))), "".join(squeezed)
    for wanted in (quote, _MARGIN.sub("", quote)):
        wanted = _SPACE.sub("", wanted)
        is_telling = len(wanted) >= SHORTEST or (wanted and wanted in squeezed)
        if is_telling and (starts := list(islice(_starts(wanted, whole), 500))):
            return [lines[bisect_right(ends, start)][0] for start in starts]
    return []


def is_in(quote: str, prose: str) -> bool:
    """Whatever its case, emphasis and kind of quotation marks."""

    def plain(text: str) -> str:
        return _SPACE.sub("", _MARKUP.sub("", unicodedata.normalize("NFKC", text).casefold()))

    wanted = plain(quote).rstrip(".")
    return len(wanted) >= SHORTEST and any(True for _ in _starts(wanted, plain(prose)))


def _starts(wanted: str, whole: str) -> Iterator[int]:
    """A quote may leave out words at an ellipsis, if each piece is telling and in its order."""
    pieces = [piece for piece in _GAP.split(wanted) if piece]
    if wanted in whole or not pieces or min(map(len, pieces)) < SHORTEST:
        pieces = [wanted]
    start = -1
    while (start := whole.find(pieces[0], start + 1)) >= 0:
        end = start
        for piece in pieces:
            if (found := whole.find(piece, end)) < 0:
                return
            end = found + len(piece)
        yield start
