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


def for_review(folder: Folder, range: str | None, *, staged: bool, with_pack: bool) -> Material:
    """With no range and nothing staged, it is what goes with a document: the last commit."""
    with git.opened(folder) as repository:
        sides = None
        if staged or range is not None:
            sides = ranges.staged(repository) if range is None else ranges.named(repository, range)
        base, revision = (sides.base, sides.new) if sides else [_last_commit(repository)] * 2
        read = partial(repository.file, base, most=MAX_BYTES + 1)
        with _told_as_of(base):
            settings = settings_file.load(read)
            rules = settings_file.rules(settings, read)
            seats = settings_file.seats(settings, read) if with_pack else {}
        change = sides and changes.read(repository, sides, settings.ignore)
        return Material(snapshot.take(repository, revision, settings.ignore), change, rules, seats)


def snapshot_of(folder: Folder) -> Archive:
    with git.opened(folder) as repository:
        revision = _last_commit(repository)
        with _told_as_of(revision):
            settings = settings_file.load(partial(repository.file, revision, most=MAX_BYTES + 1))
        return snapshot.take(repository, revision, settings.ignore)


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
