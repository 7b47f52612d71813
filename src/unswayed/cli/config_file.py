"""Changing the models in the user's file, and nothing else in it."""

import codecs
import os
import shutil
import tempfile
from pathlib import Path

import tomlkit

from unswayed import config
from unswayed.errors import Invalid


def must_be_replaceable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise Invalid(f"{path} is not a regular file. Name another in UNSWAYED_CONFIG.")


def save_models(path: Path, models: list[str]) -> None:
    """A reader sees the old file or the new one. A link stays a link, and a mode stays."""
    target = path.resolve()
    try:
        data = _with_models(target.read_bytes() if target.exists() else b"", models)
        config.parse(str(path), data, config.Config)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            with (partial := Path(folder, target.name)).open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
    except OSError as error:
        raise Invalid(f"{path} cannot be written: {error.strerror}. Nothing was changed.") from None


def _with_models(data: bytes, models: list[str]) -> bytes:
    document = tomlkit.parse(data.decode("utf-8-sig").replace("\r\n", "\n"))
    if document.get("models") != models:
        document["models"] = models
    text = document.as_string().replace("\n", "\r\n" if b"\r\n" in data else "\n")
    return text.encode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8")
