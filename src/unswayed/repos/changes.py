"""A change as the text under review: its commit messages, and then its diff."""

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass

from unswayed.errors import Invalid, TooLarge
from unswayed.repos import messages, skipped
from unswayed.repos.git import Repository
from unswayed.repos.ranges import Range
from unswayed.repos.skipped import ChangedFile
from unswayed.repos.snapshot import name_of
from unswayed.text import diffs
from unswayed.text.fields import MAX_DOCUMENT

_DIFF = ("diff-tree", "-r", "--find-renames", "--ignore-submodules=none")
# Of the files skipped for one reason. The headers of a vendored tree would fill the text.
MOST_NAMED = 50


@dataclass(frozen=True)
class Change:
    title: str | None
    text: str
    # Why each of these paths has its header in the text, but not its hunks.
    skipped: dict[str, str]


def read(repository: Repository, range: Range, ignore: list[str]) -> Change:
    sections = list(_sections(repository, range))
    if not sections:
        cause = f"{range.name} alters no file" if range.commits else "nothing is staged"
        advice = "Check the range." if range.commits else "Use `git add` first."
        raise Invalid(f"The change is empty: {cause}. {advice}")
    files = list(dict.fromkeys(sections))
    starts = skipped.starts_of(repository, files)
    reasons = skipped.reasons(repository, range.base, ignore, files, starts)
    named = _named(reasons)
    left_out = {name_of(file.path): named[file] for file in files if file in named}
    if len(reasons) == len(files):
        names = ", ".join(f"{path} ({why})" for path, why in list(left_out.items())[:10])
        raise Invalid(
            f"Every changed file is skipped, so nothing was reviewed or approved: "
            f"{names}{', …' * (len(left_out) > 10)}. Have a person look at it."
        )
    read_blobs = (blob for file in files if file not in reasons for blob in file.blobs)
    as_text = any(skipped.is_binary(starts[blob]) for blob in read_blobs)
    diff = _diff(repository, range, sections, reasons, named, as_text=as_text)
    title, preface = messages.of(repository, range)
    text = diffs.readable(preface + diff)
    if len(text) > MAX_DOCUMENT:
        raise _too_large()
    return Change(title, text, left_out)


def _named(reasons: dict[ChangedFile, str]) -> dict[ChangedFile, str]:
    """The first files for each reason. The last of them says how many more there are."""
    by_reason = defaultdict(list)
    for file, why in reasons.items():
        by_reason[why].append(file)
    named: dict[ChangedFile, str] = {}
    for why, files in by_reason.items():
        named |= dict.fromkeys(files[:MOST_NAMED], why)
        if more := len(files[MOST_NAMED:]):
            named[files[MOST_NAMED - 1]] = f"{why}, like {more:,} more that are not listed"
    return named


def _sections(repository: Repository, range: Range) -> Iterator[ChangedFile]:
    """The file of each `diff --git` line to come."""
    fields = iter(repository.run(*_DIFF, "-z", range.old, range.new).split(b"\0")[:-1])
    for header in fields:
        *_, old_blob, blob, status = header.split()
        old_path = next(fields)
        path = next(fields) if status.startswith(b"R") else old_path
        blobs = (one if one.strip(b"0") else None for one in (old_blob, blob))
        # A file that became a link, or the reverse, is shown as deleted and then as added.
        yield from [ChangedFile(old_path, path, *blobs)] * (2 if status == b"T" else 1)


def _diff(
    repository: Repository,
    range: Range,
    sections: list[ChangedFile],
    without_hunks: Container[ChangedFile],
    with_header: Container[ChangedFile],
    *,
    as_text: bool,
) -> str:
    """`as_text` is for a file that only one side has as binary. It is slow on large ones."""
    kept, coming = bytearray(), iter(sections)
    is_skipped = is_dropped = False
    options = ["--patch", "--text"] if as_text else ["--patch"]
    with repository.stream(*_DIFF, *options, range.old, range.new) as output:
        for line in output:
            if line.startswith(b"diff --git "):
                file = next(coming)
                is_skipped = file in without_hunks
                is_dropped = is_skipped and file not in with_header
            elif line.startswith(b"@@ "):
                is_dropped = is_skipped
            if not is_dropped:
                kept += line
                if len(kept) > 4 * MAX_DOCUMENT:
                    raise _too_large()
    return kept.decode(errors="backslashreplace")


def _too_large() -> TooLarge:
    return TooLarge(
        f"The change has more than {MAX_DOCUMENT:,} characters, the most that one "
        "review takes. Review fewer commits at a time, or `ignore` paths in .unswayed.toml."
    )
