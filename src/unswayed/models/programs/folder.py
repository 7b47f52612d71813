"""The folder that a program works in: plain files, and nothing that would configure it."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

# What an agent, its runtime or a version manager would obey, as a file's or a folder's name.
_CONFIGURATION = re.compile(
    r"\.(claude|codex|gemini|agents).*|(claude|agents|gemini)(\..+)?\.md|\.mcp\.json"
    r"|\.git|\.env(\..*)?|\.envrc|\.ignore|\.rgignore|\.?bunfig\.toml"
    r"|\.tool-versions|\.nvmrc|\.node-version|\.?mise(\..+)?\.toml"
)
# In bytes, on macOS and Linux alike.
_LONGEST_PATH, _LONGEST_NAME = 1023, 255


class Files(Protocol):
    @property
    def paths(self) -> Sequence[str]: ...

    def text(self, path: str) -> str | None: ...


def is_offered(path: str) -> bool:
    """Whether it stays inside the folder and configures nothing, also where case is ignored."""
    visible = "".join(letter for letter in path if unicodedata.category(letter)[0] != "C")
    parts = unicodedata.normalize("NFKC", visible).casefold().split("/")
    return not any(part in ("", ".", "..") or _CONFIGURATION.fullmatch(part) for part in parts)


def fill(folder: Path, files: Files | None) -> None:
    folder.mkdir()
    if files is None:
        return
    for path in filter(is_offered, files.paths):
        if (text := files.text(path)) is None:
            continue
        # A name that this disk cannot hold, or holds already in another case, is left out.
        with suppress(FileExistsError, NotADirectoryError, ValueError):
            _write(folder / path, text)


def _write(target: Path, text: str) -> None:
    if (
        len(bytes(target)) > _LONGEST_PATH
        or max(map(len, bytes(target).split(b"/"))) > _LONGEST_NAME
    ):
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("xb") as file:
        file.write(text.encode(errors="replace"))
    target.chmod(0o400)
