"""A diff, laid out file by file with each finding under the lines that it is about."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape

from markupsafe import Markup

from unswayed.proposals.resources import Finding, Round
from unswayed.text import diffs
from unswayed.text.diffs import Row
from unswayed.text.showing import visible

# Files with no finding are folded once this many lines are on show.
MOST_OPEN_LINES = 1500

_INDEX = re.compile(r"index [0-9a-f]+\.\.[0-9a-f]+(?: 100644)?")
_TAGS = {"+": "ins", "-": "del"}


@dataclass
class File:
    """With no path, it is what stands between the files, such as a commit message."""

    path: str | None
    rows: list[Row]
    skipped: str | None = None
    is_open: bool = True
    # By the index of the row that they follow.
    beside: dict[int, list[Finding]] = field(default_factory=dict)
    # About the whole file, or a line that the hunks do not show.
    apart: list[Finding] = field(default_factory=list)
    cited: set[int] = field(default_factory=set)

    @property
    def findings(self) -> list[Finding]:
        return [*self.apart, *(one for some in self.beside.values() for one in some)]

    def changed(self, sign: str) -> int:
        return sum(row.is_change and row.text[0] == sign for row in self.rows)

    def stretches(self) -> Iterator[tuple[Markup, list[Finding]]]:
        """Its lines up to each place with findings, and those findings."""
        html, start = _lines(self.rows, self.cited), 0
        for last in sorted({*self.beside, len(html) - 1}) if html else ():
            yield Markup("".join(html[start : last + 1])), self.beside.get(last, [])
            start = last + 1


@dataclass
class Layout:
    files: list[File]
    # In files that the change does not touch.
    elsewhere: list[Finding]


def lines(text: str) -> Markup:
    return Markup("".join(_lines(_rows(text))))


def layout(round: Round, findings: Iterable[Finding] = ()) -> Layout:
    """Each finding that names a file is in it exactly once."""
    files = [_file(rows) for rows in _by_file(_rows(round.description))]
    # A series of patches can change a file twice, and lines are counted as the last leaves it.
    named = {file.path: file for file in files}
    elsewhere = []
    for finding in (one for one in findings if one.path):
        if not (file := named.get(finding.path)):
            elsewhere.append(finding)
        elif _has_present_line(finding, round) and (cited := _cited(file.rows, finding)):
            file.cited.update(cited)
            file.beside.setdefault(cited[-1], []).append(finding)
        else:
            file.apart.append(finding)
    skipped, room = {one.path: one.reason for one in round.skipped}, MOST_OPEN_LINES
    for file in files:
        file.skipped = skipped.get(file.path or "")
        file.is_open = bool(file.findings) or (not file.skipped and room > 0)
        room -= len(file.rows) * file.is_open
    return Layout([file for file in files if file.path or file.rows], elsewhere)


def _rows(text: str) -> Sequence[Row]:
    return diffs.rows(diffs.readable(text).removesuffix("\n"))


def _by_file(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    start, has_hunks = 0, False
    for n, row in enumerate(rows):
        if row.path:
            has_hunks = True
        elif n and _begins_anew(rows, start, n, has_hunks=has_hunks):
            yield rows[start:n]
            start, has_hunks = n, False
    yield rows[start:]


def _begins_anew(rows: Sequence[Row], start: int, n: int, *, has_hunks: bool) -> bool:
    text = rows[n].text
    if has_hunks:
        return bool(text) and not text.startswith(("@@", "\\"))
    is_bare_head = text.startswith("--- ") and not rows[start].text.startswith("diff ")
    return is_bare_head or text.startswith(("diff --", "From "))


def _file(rows: Sequence[Row]) -> File:
    path = next((row.path for row in rows if row.path), None)
    if not path and rows[0].text.startswith("diff --git "):
        # It is binary, renamed or skipped. A head that cannot be read stays as plain lines.
        path = next(iter(diffs.changed_files("\n".join(row.text for row in rows))), None)
    # Its heading says as much. Every other line of its head stays, such as a mode or a rename.
    said = {f"diff --git a/{path} b/{path}", f"--- a/{path}", f"+++ b/{path}"}
    kept = [r for r in rows if r.path or not (r.text in said or _INDEX.fullmatch(r.text))]
    kept = kept if path else list(rows)
    while kept and kept[-1] == Row(""):
        kept.pop()
    return File(path, kept)


def _has_present_line(finding: Finding, round: Round) -> bool:
    """A line of an earlier text is brought up to date by its quote, before the reveal."""
    return finding.version == round.version or (finding.quoted and round.revealed)


def _cited(rows: Sequence[Row], finding: Finding) -> list[int]:
    """The indexes of the rows that it quotes, or of its one line."""
    side = [n for n, row in enumerate(rows) if row.path and not row.text.startswith("\\")]
    side = [n for n in side if rows[n].text.startswith("-") == finding.removed]
    there = [n for n in side if rows[n].line == finding.line]
    if not there:
        return []
    quoted = finding.quote.strip().split("\n") if finding.quoted and finding.quote else [""]
    if finding.removed:
        # All of a run of removed lines have one number.
        first = next((n for n in there if quoted[0].lstrip("-").strip() in rows[n].text), there[0])
        return [n for n in there if first <= n < first + len(quoted)]
    line = finding.line or 0
    return [n for n in side if line <= (rows[n].line or 0) < line + len(quoted)]


def _lines(rows: Sequence[Row], cited: Container[int] = ()) -> list[str]:
    # Hunks that cannot be read as a file's, such as a merge's, have no numbers but keep colours.
    is_unread = not any(row.path for row in rows) and any(r.text.startswith("@@") for r in rows)
    html = []
    for n, row in enumerate(rows):
        if row.text.startswith("@@"):
            tag, attributes = "span", 'class="hunk"'
        elif row.path or is_unread:
            tag = _TAGS.get(row.text[:1], "span")
            attributes = f'data-line="{row.number or ""}"' + ' class="cited"' * (n in cited)
        else:
            tag, attributes = "span", 'class="outside"'
        html.append(f"<{tag} {attributes}>{escape(visible(row.text))}\n</{tag}>")
    return html
