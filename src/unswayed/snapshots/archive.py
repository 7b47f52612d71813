"""A snapshot as it is sent and stored: one Zstandard frame.

Inside, each file is the line `SIZE PATH` and then that many bytes. With `-` for its size, a file
has only a name. There is no way to write a link. The snapshot's id is the SHA-256 of the inside.

Python reads and writes this several times faster than tar, whose headers would cost more than git
takes to read the repository.
"""

import hashlib
import io
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from unswayed.errors import Invalid, TooLarge

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MEDIA_TYPE = "application/zstd"
MAX_FILES = 100_000
MAX_PATH = 1000
# In bytes: of one file, of the inside, and of the frame.
MAX_FILE, MAX_UNPACKED, MAX_PACKED = 2 << 20, 256 << 20, 64 << 20

Entry = tuple[str, bytes | None]

_HEADER = re.compile(rb"(-|\d{1,9}) ([^\n]+)\n")
# A snapshot may be written out as a folder, on any system.
_UNSAFE = re.compile(r"[\x00-\x1f]|/\.?/|[/\\]\.(?:\.|git)[/\\]|^/(?:\\|[a-z]:)", re.IGNORECASE)
_LARGEST_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 24}


@dataclass(frozen=True)
class Archive:
    id: str
    files: int
    data: bytes


def is_safe(path: str) -> bool:
    return len(path) <= MAX_PATH and not _UNSAFE.search(f"/{path}/")


def pack(entries: Iterable[Entry]) -> Archive:
    """A file that is binary or too large keeps only its name."""
    compressor, tally, parts = zstd.ZstdCompressor(level=1), _Tally(), []
    for path, content in entries:
        if content is None or len(content) > MAX_FILE or b"\0" in content:
            record = b"- %b\n" % path.encode()
        else:
            record = b"%d %b\n%b" % (len(content), path.encode(), content)
        tally.add(record)
        parts.append(compressor.compress(record))
    return tally.archive(b"".join([*parts, compressor.flush()]))


def checked(data: bytes) -> Archive:
    """Refuses what `pack` would not have made, with one file in memory at a time."""
    tally, folders = _Tally(), []
    for header, path, content in _records(data):
        if not is_safe(path):
            raise Invalid(f"The snapshot holds the path {path[:100]!a}, which is not a safe one.")
        if content and b"\0" in content:
            raise Invalid(f"The snapshot holds the binary file {path!a}. Send only its name.")
        tally.add(header + (content or b""))
        folders.append(f"{path}/")
    for one, following in pairwise(sorted(folders)):
        if following.startswith(one):
            raise Invalid(f"The snapshot holds {one[:-1]!a} twice, or as a file and a folder.")
    return tally.archive(data)


def unpack(data: bytes) -> dict[str, bytes | None]:
    return {path: content for _, path, content in _records(data)}


class _Tally:
    def __init__(self) -> None:
        self._digest, self._files, self._bytes = hashlib.sha256(), 0, 0

    def add(self, record: bytes) -> None:
        self._digest.update(record)
        self._files += 1
        self._bytes += len(record)
        if self._files > MAX_FILES:
            raise too_large(f"{MAX_FILES:,} files")
        if self._bytes > MAX_UNPACKED:
            raise too_large(f"{MAX_UNPACKED >> 20} MB of text")

    def archive(self, data: bytes) -> Archive:
        if len(data) > MAX_PACKED:
            raise too_large(f"{MAX_PACKED >> 20} MB once compressed")
        return Archive(self._digest.hexdigest(), self._files, data)


def too_large(limit: str) -> TooLarge:
    return TooLarge(
        f"The repository is too large: a snapshot holds at most {limit}. "
        "List what seats need not read under `ignore` in .unswayed.toml, and commit that."
    )


def _records(data: bytes) -> Iterator[tuple[bytes, str, bytes | None]]:
    damaged = Invalid("The snapshot is damaged, or is not one that Unswayed's client made.")
    inside = io.BufferedReader(_Frame(data), 1 << 18)
    try:
        while header := inside.readline(4 * MAX_PATH + 20):
            if not (found := _HEADER.fullmatch(header)):
                raise damaged
            size = None if found[1] == b"-" else int(found[1])
            if size and size > MAX_FILE:
                raise TooLarge(f"A file in a snapshot has at most {MAX_FILE >> 20} MB of text.")
            content = None if size is None else inside.read(size)
            if content is not None and len(content) != size:
                raise damaged
            yield header, found[2].decode(), content
    except (zstd.ZstdError, UnicodeDecodeError):
        raise damaged from None


class _Frame(io.RawIOBase):
    """Reads exactly one frame. `ZstdFile` would go on through millions of empty ones."""

    def __init__(self, data: bytes) -> None:
        self._data, self._decompressor = data, zstd.ZstdDecompressor(options=_LARGEST_WINDOW)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        frame = self._decompressor
        part = b"" if frame.eof else frame.decompress(self._data, len(buffer))
        if not part and (not frame.eof or frame.unused_data):
            raise zstd.ZstdError("It is not one whole frame.")
        self._data, buffer[: len(part)] = b"", part
        return len(part)
