"""`--pack` takes an id or a file. Never give this a server's caller's input: it reads the disk."""

import os
from pathlib import Path
from typing import Any

from unswayed.catalog.resources import NewPack


def is_id(pack: str) -> bool:
    return not set(pack) & {".", "/", "\\"}


def unpack(pack: str | os.PathLike[str] | None) -> dict[str, Any]:
    """The fields of a request that stand for this pack."""
    if pack is None:
        return {}
    if isinstance(pack, str) and is_id(pack):
        return {"pack": pack}

    from unswayed.catalog import formats
    from unswayed.text import files

    path = Path(pack).expanduser()
    content = formats.parse(str(path), files.read_bytes(path), NewPack)
    return content.model_dump(include={"personas", "strategy", "chair"}, exclude_none=True)


def seats(pack: str | os.PathLike[str] | None) -> dict[str, Any]:
    """The same without the strategy and the chair, which only a council has."""
    return {name: value for name, value in unpack(pack).items() if name in ("pack", "personas")}
