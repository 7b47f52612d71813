"""All that a review or a council takes from a repository, read before anything is sent."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from os import PathLike
from typing import Any

from unswayed.errors import Invalid
from unswayed.repos import changes, git, ranges, settings_file, snapshot
from unswayed.snapshots.archive import Archive
from unswayed.text.files import MAX_BYTES

Folder = str | PathLike[str]


@dataclass(frozen=True)
class Material:
    snapshot: Archive
    change: changes.Change | None
    rules: dict[str, bytes]
    # The request's fields for the repository's pack.
    seats: dict[str, Any]


def for_change(folder: Folder, range: str | None) -> Material:
    """With no range, the change is what is staged."""
    with git.opened(folder) as repository:
        sides = ranges.staged(repository) if range is None else ranges.named(repository, range)
        ignore, rules, seats = _settings(repository, sides.base)
        change = changes.read(repository, sides, ignore)
        return Material(snapshot.take(repository, sides.new, ignore), change, rules, seats)


def for_text(folder: Folder, text: str, *, is_diff: bool) -> Material:
    """The last commit goes with a text. Seats read a diff's files as it leaves them."""
    with git.opened(folder) as repository:
        commit = _last_commit(repository)
        ignore, rules, seats = _settings(repository, commit)
        revision = repository.patched(commit, text) if is_diff else commit
        return Material(snapshot.take(repository, revision, ignore), None, rules, seats)


def snapshot_of(folder: Folder) -> Archive:
    with git.opened(folder) as repository:
        revision = _last_commit(repository)
        with _told_as_of(revision):
            settings = settings_file.load(partial(repository.file, revision, most=MAX_BYTES + 1))
        return snapshot.take(repository, revision, settings.ignore)


def _settings(
    repository: git.Repository, revision: str
) -> tuple[list[str], dict[str, bytes], dict[str, Any]]:
    """What to ignore, the rules, and the seats."""
    read = partial(repository.file, revision, most=MAX_BYTES + 1)
    with _told_as_of(revision):
        settings = settings_file.load(read)
        rules = settings_file.rules(settings, read)
        return settings.ignore, rules, settings_file.seats(settings, read)


def _last_commit(repository: git.Repository) -> str:
    if not (commit := repository.commit("HEAD")):
        raise Invalid(f"{repository.folder} has no commit yet. Commit its files.", field="repo")
    snapshot.must_track_folder(repository, commit)
    return commit


@contextmanager
def _told_as_of(revision: str) -> Iterator[None]:
    """Whoever has mended the file in the change itself must learn why the fault remains."""
    try:
        yield
    except Invalid as fault:
        raise Invalid(f"{fault.detail} (As committed in {revision[:12]}.)") from None
