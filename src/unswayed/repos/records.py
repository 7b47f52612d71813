"""Keeps a folder of decision records up to date, and leaves every other file alone.

A file is ours if its front matter has our stamp: an id, and a checksum of the rest. One that
someone has edited no longer matches, and is theirs from then on.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import yaml

from unswayed import reports
from unswayed.errors import Invalid
from unswayed.proposals.resources import Proposal
from unswayed.reports import records
from unswayed.reports.records import Entry

_INDEX = "index"
_STAMP = re.compile(r"\A---\n(?:.*\n)*?(unswayed: (\w+) (\w+)\n)---\n")
_NUMBER = re.compile(r"\d{4}(?=-)(?!-\d\d-\d\d)")


@dataclass
class Written:
    changed: list[Path] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)
    # Out of date, and left as they are, since someone has edited them.
    edited: list[Path] = field(default_factory=list)


@dataclass(frozen=True)
class _Stamped:
    file: str
    text: str
    checksum: str
    is_intact: bool


def write(folder: Path, decisions: Sequence[Proposal]) -> Written:
    """A record keeps its name. A new one gets the folder's next number."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return _write(folder, sorted(decisions, key=lambda one: (one.resolved_at, one.id)))
    except OSError as error:
        raise Invalid(f"Cannot write records in {folder}: {error.strerror}.") from None


def _write(folder: Path, decisions: Sequence[Proposal]) -> Written:
    names = {path.name.casefold() for path in folder.iterdir()}
    # An edited copy of a record must not take the place of the record.
    ours = dict(sorted(_stamped(folder), key=lambda found: found[1].is_intact))
    numbers = count(max((int(n[0]) for name in names if (n := _NUMBER.match(name))), default=0) + 1)
    entries = {id: _entry(one) for id, one in ours.items() if id != _INDEX and one.is_intact}
    for one in decisions:
        file = ours[one.id].file if one.id in ours else None
        file = file or f"{next(numbers):04}-{reports.slug(one.title) or one.id}.md"
        entries[one.id] = Entry(file, one.title, records.status(one), f"{one.resolved_at:%Y-%m-%d}")

    free = (name for n in count(1) if (name := f"index{f'-{n}' * (n > 1)}.md") not in names)
    index = ours[_INDEX].file if _INDEX in ours else next(free)
    pages = [
        (one.id, entries[one.id].file, records.front_matter(one), records.page(one, entries))
        for one in decisions
    ]
    written = Written()
    for id, file, fields, body in [*pages, (_INDEX, index, {}, records.index(entries))]:
        front = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True) if fields else ""
        checksum, old = _checksum(f"---\n{front}---\n\n{body}"), ours.get(id)
        if old and old.checksum == checksum:
            written.unchanged.append(folder / file)
        elif old and not old.is_intact:
            written.edited.append(folder / file)
        else:
            with (folder / file).open("w" if old else "x", encoding="utf-8", newline="\n") as page:
                page.write(f"---\n{front}unswayed: {id} {checksum}\n---\n\n{body}")
            written.changed.append(folder / file)
    return written


def _stamped(folder: Path) -> Iterator[tuple[str, _Stamped]]:
    for path in sorted(folder.glob("*.md"), reverse=True):
        if path.is_file() and not path.is_symlink():
            text = path.read_text(encoding="utf-8-sig", errors="replace")
            if stamp := _STAMP.match(text):
                line, id, checksum = stamp.groups()
                is_intact = _checksum(text.replace(line, "", 1)) == checksum
                yield id, _Stamped(path.name, text, checksum, is_intact)


def _entry(record: _Stamped) -> Entry:
    """For the record of another project, or of a proposal that has been deleted."""
    fields = next(yaml.safe_load_all(record.text))
    return Entry(record.file, *(str(fields[name]) for name in ("title", "status", "date")))


def _checksum(text: str) -> str:
    """Spacing does not count, since editors and git's hooks trim it."""
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:16]
