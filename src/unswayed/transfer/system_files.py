"""The defaults folder's entries travel with an organisation, since its runs depend on them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import PurePosixPath
from typing import Any

import sqlalchemy as sa

from unswayed.catalog import formats, system
from unswayed.catalog.kinds import KINDS, Kind
from unswayed.catalog.resources import ID
from unswayed.errors import UnswayedError
from unswayed.settings import Settings
from unswayed.store.tenant import Tx
from unswayed.text import files
from unswayed.transfer import archive


def collect(settings: Settings) -> tuple[list[dict[str, str]], list[str]]:
    """A row for each file, also one that does not parse, and a notice of each that is not text."""
    rows, notices = [], []
    for kind in KINDS:
        for path in system.overlays(settings, kind).values():
            try:
                text = files.decode(str(path), files.read_bytes(path))
                rows.append({"path": f"{kind.folder}/{path.name}", "text": text})
            except UnswayedError as error:
                notices.append(f"A system entry was left out: {error.detail}")
    return rows, notices


@contextmanager
def restored(
    tx: Tx, settings: Settings, rows: Sequence[Mapping[Any, Any]], *, shared: bool
) -> Iterator[list[str]]:
    """Gives notices. If the block fails, the files that were written are removed.

    An entry becomes the organisation's own where a file would replace one that is here, or would
    reach other organisations, which `shared` says.
    """
    notices = []
    here = {kind.folder: system.overlays(settings, kind) for kind in KINDS}
    with ExitStack() as undo:
        for row in rows:
            name, data = PurePosixPath(row["path"]), row["text"].encode()
            kind = _kind_of(name)
            if shared or name.stem in here[kind.folder]:
                notices += _make_custom(tx, settings, kind, name, data)
                continue
            path = settings.defaults_folder / kind.folder / name.name
            with system.changing(settings):
                undo.callback(path.unlink, missing_ok=True)
                system.write_file(path, data)
        yield notices
        undo.pop_all()


def _kind_of(name: PurePosixPath) -> Kind[Any, Any]:
    for kind in KINDS:
        is_placed = str(name.parent) == kind.folder and name.suffix in kind.suffixes
        if is_placed and ID.fullmatch(name.stem):
            return kind
    raise archive.refusal(f"The file holds {str(name)!r}, which names no system entry")


def _make_custom(
    tx: Tx, settings: Settings, kind: Kind[Any, Any], name: PurePosixPath, data: bytes
) -> list[str]:
    id = name.stem
    if tx.execute(sa.select(kind.table.c.id).filter_by(id=id)).first():
        return []  # Its own entry hid the system one before, too.
    try:
        content = formats.parse(str(name), data, kind.draft)
    except UnswayedError as error:
        return [f"The system {kind.noun} {id!r} is broken, and was left out: {error.detail}"]
    with suppress(system.Broken):
        if (present := system.find(settings, kind, id)) and present.content == content:
            return []
    row = content.model_dump() | {"id": id, "created_at": tx.now, "updated_at": tx.now}
    tx.execute(kind.table.insert(), row)
    return [f"The system {kind.noun} {id!r} differs here, so it came as the organisation's own."]
