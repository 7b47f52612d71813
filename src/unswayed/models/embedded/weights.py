"""Where a model's GGUF file is, and getting it there once."""

import os
import re
from collections.abc import Callable
from pathlib import Path

import platformdirs

from unswayed.errors import Invalid
from unswayed.models.embedded.known import KNOWN

_PART = r"\w[\w.-]*"
_ON_THE_HUB = re.compile(rf"{_PART}/{_PART}((/{_PART})+\.gguf)?", re.ASCII)


def is_ready(name: str) -> bool:
    """Whether the model can start with no download."""
    return _is_file(_path(name))


def size_on_disk(name: str) -> int:
    """In bytes, or 0 before its download."""
    return _path(name).stat().st_size if is_ready(name) else 0


def download_notice(name: str) -> str | None:
    """What `fetch` would download or copy, or None if it has nothing to do."""
    if is_ready(name) or not _is_on_the_hub(name):
        return None
    from unswayed.models.embedded import hub

    if hub.is_cached(name):
        return f"{name} will be taken once from Hugging Face's cache and kept in {_cache()}."
    size = KNOWN[name].size if name in KNOWN else "it may be several GB"
    return f"{name} will be downloaded once from Hugging Face ({size}) and kept in {_cache()}."


def fetch(name: str, *, progress: bool = False, check: Callable[[], None] = lambda: None) -> Path:
    """The model's GGUF file. `check` is called often, and may raise to stop the download."""
    path = _path(name)
    if not _is_file(path):
        if not _is_on_the_hub(name):
            raise Invalid(
                f"There is no model file {name}. After local: give the path of a GGUF file, "
                "or a name on Hugging Face such as HuggingFaceTB/SmolLM3-3B."
            )
        from unswayed.models.embedded.install import install

        install(name, path, progress=progress, check=check)
    return path


def _cache() -> Path:
    return platformdirs.user_cache_path("unswayed") / "models"


def _is_on_the_hub(name: str) -> bool:
    if not _ON_THE_HUB.fullmatch(name) or _is_file(name):
        return False
    # `models/mine.gguf` is a file that is missing, not a repository.
    return name.count("/") > 1 or not name.endswith(".gguf")


def _path(name: str) -> Path:
    if _is_on_the_hub(name):
        return _cache() / f"{name.replace('/', '--').removesuffix('.gguf')}.gguf"
    return Path(os.path.expanduser(name)).absolute()  # noqa: PTH111 (pathlib's may raise)


def _is_file(path: str | Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (pathlib's may raise)
