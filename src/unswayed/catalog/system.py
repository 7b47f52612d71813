"""System entries: the package's files, overlaid by the defaults folder. Each use reads the disk."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from unswayed.catalog import formats
from unswayed.catalog.kinds import D, Kind, Stored
from unswayed.catalog.resources import ID, Draft
from unswayed.errors import Unavailable, UnswayedError
from unswayed.settings import Settings
from unswayed.text import files

PACKAGED = Path(__file__).parent / "defaults"

log = logging.getLogger(__name__)


def ids(settings: Settings, kind: Kind[Any, Any]) -> set[str]:
    """Those of files that do not parse, too."""
    names = [*_listed(PACKAGED, kind), *_listed(settings.defaults_folder, kind)]
    return {stem for stem, suffix in names if suffix in kind.suffixes and ID.fullmatch(stem)}


def find(settings: Settings, kind: Kind[D, Any], id: str) -> Stored[D] | None:
    overlay, packaged = _named(settings.defaults_folder, kind, id), _named(PACKAGED, kind, id)
    for path in (*overlay, *packaged):
        try:
            return Stored(id, _read(path, kind), is_overlaid=bool(overlay and packaged))
        except UnswayedError as error:
            _warn_once(error.detail)
    return None


def is_packaged(kind: Kind[Any, Any], id: str) -> bool:
    return bool(_named(PACKAGED, kind, id))


def problems(settings: Settings, kind: Kind[Any, Any]) -> Iterator[str]:
    folder = settings.defaults_folder / kind.folder
    if os.path.lexists(folder) and not (folder.is_dir() and os.access(folder, os.R_OK | os.X_OK)):
        yield f"{folder} is not a folder that the server can read."
    for stem, suffix in _listed(settings.defaults_folder, kind):
        path = folder / f"{stem}{suffix}"
        if not ID.fullmatch(stem) or suffix not in kind.suffixes:
            yield (
                f"{path} is skipped. Name it with lower-case letters, digits, - and _, "
                f"as in legal_review{kind.suffixes[0]}."
            )
        elif (first := _named(settings.defaults_folder, kind, stem)[:1]) and path not in first:
            yield f"{path} is hidden by {first[0].name}. Keep one of the two."
        else:
            try:
                _read(path, kind)
            except UnswayedError as error:
                yield error.detail


@contextmanager
def changing(settings: Settings) -> Iterator[None]:
    """One writer at a time, among all servers that share the folder."""
    folder = settings.defaults_folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=30):
            yield
    except OSError as error:
        raise Unavailable(
            f"The defaults folder, {folder}, cannot be written: {error.strerror or 'it is busy'}. "
            "Make it writable, or edit its files where they come from."
        ) from None


def write(settings: Settings, kind: Kind[Any, Any], id: str, content: Draft) -> None:
    """A reader sees the old file or the new one, and never a part."""
    folder = settings.defaults_folder / kind.folder
    path = (_named(folder.parent, kind, id) or [folder / f"{id}{kind.suffixes[0]}"])[0]
    data = formats.dump(content)
    formats.parse(path.name, data, kind.draft)
    folder.mkdir(exist_ok=True)
    partial = folder / ".partial"
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove_overlay(settings: Settings, kind: Kind[Any, Any], id: str) -> None:
    for path in _named(settings.defaults_folder, kind, id):
        path.unlink()


def _listed(root: Path, kind: Kind[Any, Any]) -> list[tuple[str, str]]:
    """The stem and suffix of each file that looks meant as an entry, also if it is misnamed."""
    try:
        # Not as paths: making thousands of them would cost more than the page that is wanted.
        names = os.listdir(root / kind.folder)  # noqa: PTH208
    except OSError:
        return []
    meant = (*kind.suffixes, ".txt")
    return [
        os.path.splitext(name)  # noqa: PTH122
        for name in sorted(names)
        if name.lower().endswith(meant) and not name.startswith((".", "README"))
    ]


def _named(root: Path, kind: Kind[Any, Any], id: str) -> list[Path]:
    if not ID.fullmatch(id):
        return []
    paths = [root / kind.folder / f"{id}{suffix}" for suffix in kind.suffixes]
    return [path for path in paths if os.path.lexists(path)]


def _read(path: Path, kind: Kind[D, Any]) -> D:
    content: D = _parsed(str(path), files.read_bytes(path), kind.draft)
    return content


# By content, because a file's time and size can stay the same through an edit.
_parsed: Any = lru_cache(maxsize=2048)(formats.parse)


@lru_cache(maxsize=256)
def _warn_once(problem: str) -> None:
    log.warning("Skipped %s", problem)
