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
from unswayed.errors import Conflict, Unavailable, UnswayedError
from unswayed.settings import Settings
from unswayed.text import files

PACKAGED = Path(__file__).parent / "defaults"

log = logging.getLogger(__name__)


class Broken(Conflict):
    """A system entry's file cannot be read, or does not parse."""


def ids(settings: Settings, kind: Kind[Any, Any]) -> set[str]:
    """The ids of all system entries, including those whose files do not parse."""
    names = [*_listed(PACKAGED, kind), *_listed(settings.defaults_folder, kind)]
    return {stem for stem, suffix in names if suffix in kind.suffixes and ID.fullmatch(stem)}


def find(settings: Settings, kind: Kind[D, Any], id: str) -> Stored[D] | None:
    """Raises `Broken` if its file cannot be used. The packaged entry never stands in for that
    one, which may have been written to keep a text away from the default model."""
    root = settings.defaults_folder
    overlay, shipped = _named(root, kind, id), _named(PACKAGED, kind, id)
    if not (overlay or shipped):
        return None
    try:
        if not overlay:
            _must_have_no_lost_overlay(root, kind, id)
        content = _read((overlay or shipped)[0], kind)
    except UnswayedError as error:
        _warn_once(error.detail)
        # Any member may hear this, and where the server keeps its files is not for them.
        cause = error.detail.replace(f"{root}{os.sep}", "")
        raise Broken(
            f"The system {kind.noun} {id!r} is broken. {cause} "
            "Whoever runs the server must mend or remove that file in the defaults folder."
        ) from None
    return Stored(id, content, is_overlaid=bool(overlay and shipped))


def overlays(settings: Settings, kind: Kind[Any, Any]) -> dict[str, Path]:
    """The file in the defaults folder of each entry that has one."""
    named = {id: _named(settings.defaults_folder, kind, id) for id in sorted(ids(settings, kind))}
    return {id: paths[0] for id, paths in named.items() if paths}


def packaged(kind: Kind[D, Any], id: str) -> Stored[D] | None:
    paths = _named(PACKAGED, kind, id)
    return Stored(id, _read(paths[0], kind)) if paths else None


def problems(settings: Settings, kind: Kind[Any, Any]) -> Iterator[str]:
    folder = settings.defaults_folder / kind.folder
    if _is_unreadable(folder) or os.path.isfile(folder):  # noqa: PTH113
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
    """Locks the defaults folder against all other servers that share it."""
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
    """Replaces the entry's overlay, and keeps the comments that it had."""
    root, comments = settings.defaults_folder, []
    path = root / kind.folder / f"{id}{kind.suffixes[0]}"
    if overlay := _named(root, kind, id):
        path = overlay[0]
        comments = formats.comments(path.name, files.read_bytes(path))
    data = formats.dump(content, comments)
    formats.parse(path.name, data, kind.draft)
    write_file(path, data)


def write_file(path: Path, data: bytes) -> None:
    """Writes atomically: a reader sees the old file or the new one, and never a part."""
    path.parent.mkdir(exist_ok=True)
    partial = path.with_name(".partial")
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


def _must_have_no_lost_overlay(root: Path, kind: Kind[Any, Any], id: str) -> None:
    """Refuses if a file meant to overlay this entry is misnamed, or may be out of sight."""
    folder = root / kind.folder
    if _is_unreadable(folder):
        raise Broken(f"{folder} is not a folder that the server can read.")
    meant = {id, *(f"{id}{suffix}" for suffix in kind.suffixes)}
    for stem, suffix in _listed(root, kind):
        if stem.strip().lower() in meant:
            raise Broken(f"{folder / stem}{suffix} must be named {id}{kind.suffixes[0]}.")


def _is_unreadable(folder: Path) -> bool:
    """An absent folder holds nothing. One behind a dead link or a permission may hold anything."""
    try:
        os.scandir(folder).close()
    except (FileNotFoundError, NotADirectoryError):
        return any(os.path.lexists(one) and not one.exists() for one in (folder, folder.parent))
    except OSError:
        return True
    return not os.access(folder, os.X_OK)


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
    log.warning("A system entry is broken: %s", problem)
