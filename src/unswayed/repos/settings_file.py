"""A repository's .unswayed.toml. It says how to review, and never who reads the code."""

import posixpath
import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from unswayed import config
from unswayed.attachments.service import MAX_FILES
from unswayed.catalog import formats, pack_files
from unswayed.catalog.resources import InlinePersona, NewPack
from unswayed.errors import Invalid
from unswayed.text import files
from unswayed.text.fields import Filled

NAME = ".unswayed.toml"

# The content of a file of the revision, if it has one at that path.
Read = Callable[[str], bytes | None]


def _one_line(text: str) -> str:
    if not text.isprintable():
        raise ValueError("Write one path on one line, with / between its folders")
    return text


Line = Annotated[str, Field(max_length=1000), Filled, AfterValidator(_one_line)]
Lines = Annotated[list[Line], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]

_USERS_OWN = re.compile(
    "model|chair|profile|provider|url|address|host|endpoint|server|key|program|command|tool|mcp",
    re.IGNORECASE,
)
_ONLY_THE_USER = (
    "A repository cannot name a model, an address, a program or a tool. "
    "Remove it, and set it in your own config file or with a flag"
)


class SettingsFile(config.Table):
    pack: Line | None = None
    rules: Lines = Field(default=[], max_length=MAX_FILES)
    ignore: Lines = Field(default=[], max_length=1000)

    @model_validator(mode="before")
    @classmethod
    def _nothing_of_the_users(cls, given: dict[str, Any]) -> dict[str, Any]:
        for key in filter(_USERS_OWN.search, given):
            raise ValueError(f"It sets {key[:100]!r}. {_ONLY_THE_USER}")
        return given


def load(read: Read) -> SettingsFile:
    return config.parse(NAME, read(NAME) or b"", SettingsFile)


def rules(settings: SettingsFile, read: Read) -> dict[str, bytes]:
    """Each is checked here, so that a fault is told under the file's whole path."""
    found = {path: _named(read, "rules", path) for path in settings.rules}
    for path, data in found.items():
        files.read(path, data)
    return found


def seats(settings: SettingsFile, read: Read) -> dict[str, Any]:
    """The fields of a request that stand for its pack."""
    if (pack := settings.pack) is None or pack_files.is_id(pack):
        return {"pack": pack} if pack else {}
    found = formats.parse(pack, _named(read, "pack", pack), NewPack)
    if found.chair or any(isinstance(one, InlinePersona) and one.model for one in found.personas):
        raise Invalid(f"{pack}, the pack that {NAME} brings, names a model. {_ONLY_THE_USER}.")
    return found.model_dump(include={"personas"}, exclude_none=True)


def _named(read: Read, setting: str, path: str) -> bytes:
    inside = posixpath.normpath(path.replace("\\", "/"))
    if inside.split("/")[0] in ("", ".", "..", "~") or "://" in path:
        raise Invalid(
            f"{NAME}: `{setting}` names {path!r}, which is not a file in the repository. "
            "Give a path from its root."
        )
    if (data := read(inside)) is None:
        raise Invalid(
            f"{NAME}: `{setting}` names {path!r}, and the revision that it was read from has "
            "no such file. Give a committed file, by its path from the repository's root."
        )
    return data
