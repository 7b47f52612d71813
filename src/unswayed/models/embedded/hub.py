"""Files from the model hub. Its own client throws half a file away, so resuming is done here."""

import hashlib
import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from unswayed.errors import Unavailable
from unswayed.models.embedded.known import KNOWN

_PATIENCE = 60


@dataclass(frozen=True)
class File:
    repository: str
    name: str
    commit: str | None
    etag: str
    size: int

    def cached(self) -> Path | None:
        """The copy that another program has left in the hub's own cache."""
        path = huggingface_hub.try_to_load_from_cache(
            self.repository, self.name, revision=self.commit
        )
        return Path(path) if isinstance(path, str) else None

    def place(self, folder: Path) -> Path:
        # Named for its content, so that a newer file never continues an older one.
        return folder / hashlib.sha256(f"{self.name} {self.etag}".encode()).hexdigest()[:32]

    def missing(self, folder: Path) -> int:
        """How many bytes are still to come."""
        if self.cached():
            return 0
        place = self.place(folder)
        return self.size - (place.stat().st_size if place.exists() else 0)


def find(repository: str, name: str) -> File | None:
    """None if the hub has no such file, or will not give it."""
    url = huggingface_hub.hf_hub_url(repository, name)
    try:
        found = huggingface_hub.get_hf_file_metadata(url, timeout=_PATIENCE)
    except HfHubHTTPError as error:
        if error.response.status_code in (401, 403, 404):
            return None
        raise
    if not found.etag or not found.size:
        return None
    return File(repository, name, found.commit_hash, found.etag, found.size)


def find_cached(repository: str, name: str) -> File | None:
    """As `find`, in the hub's own cache, with no network."""
    path = File(repository, name, None, "", 0).cached()
    return File(repository, name, None, "", path.stat().st_size) if path else None


def gguf_of(model: str) -> tuple[str, str] | None:
    """The repository and name of the model's published GGUF file."""
    owner, repository, *inside = model.split("/", 2)
    if inside:
        return f"{owner}/{repository}", inside[0]
    return KNOWN[model].published if model in KNOWN else None


def is_cached(model: str) -> bool:
    """Whether the hub's own cache holds all that the model needs."""

    def read(name: str) -> Any:
        path = File(model, name, None, "", 0).cached()
        return json.loads(path.read_bytes()) if path else {}

    with suppress(HFValidationError, OSError, ValueError):
        if (gguf := gguf_of(model)) and find_cached(*gguf):
            return True
        shards = read("model.safetensors.index.json").get("weight_map", {}).values()
        needed = {"config.json", "tokenizer.json", "tokenizer_config.json"}
        needed |= set(shards) or {"model.safetensors"}
        if "chat_template" not in read("tokenizer_config.json"):
            needed.add("chat_template.jinja")
        return all(find_cached(model, name) for name in needed)
    return False


def read_json(file: File, folder: Path) -> Any:
    return json.loads((file.cached() or download(file, folder, lambda _: None)).read_bytes())


def download(file: File, folder: Path, advance: Callable[[int], None]) -> Path:
    """Bring `file` into `folder`, going on from what is there. `advance` hears of each new byte."""
    place = file.place(folder)
    if cached := file.cached():
        return cached
    while (missing := file.missing(folder)) > 0:
        try:
            _append(file, place, advance)
            break
        except httpx2.TransportError:
            if file.missing(folder) >= missing:  # Try again for as long as each try gains.
                raise
    if not _is_intact(file, place):
        place.unlink()
        raise Unavailable(f"{file.name} of {file.repository} arrived damaged. Try again.")
    return place


def _append(file: File, place: Path, advance: Callable[[int], None]) -> None:
    url = huggingface_hub.hf_hub_url(file.repository, file.name, revision=file.commit)
    with place.open("ab") as part:
        headers = build_hf_headers() | {"Accept-Encoding": "identity"}
        if part.tell():
            headers["Range"] = f"bytes={part.tell()}-"
        with huggingface_hub.get_session().stream(
            "GET", url, headers=headers, timeout=_PATIENCE, follow_redirects=True
        ) as response:
            response.raise_for_status()
            if response.status_code != httpx2.codes.PARTIAL_CONTENT:
                advance(-part.tell())
                part.truncate(0)
            for chunk in response.iter_bytes():
                advance(part.write(chunk))


def _is_intact(file: File, place: Path) -> bool:
    if place.stat().st_size != file.size:
        return False
    if len(file.etag) != 64:  # Only a large file's tag is its SHA-256.
        return True
    with place.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.etag


def need_room(folder: Path, size: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < size:
        raise Unavailable(
            f"The model needs {size / 1e9:.1f} GB of disk in {folder.parent}, and "
            f"{free / 1e9:.1f} GB is free. Make room and try again, or name another model."
        )
