"""A user's file as clean text, or an error that names the file and the cause."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import webencodings

from unswayed.errors import Invalid, TooLarge
from unswayed.text import child
from unswayed.text.accents import normalised
from unswayed.text.kinds import TextKind, kind_of

MAX_BYTES = 10 * 1024 * 1024
MAX_CHARACTERS = 1_000_000
STDIN = "standard input"

_KINDS = "Give Markdown, reStructuredText, plain text, a diff, PDF or DOCX."
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_LINE_END = re.compile(r"\r\r\n|\r\n?")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UNSTORABLE = re.compile(r"[\x00\ufeff\ud800-\udfff]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_COLOURED_DIFF = re.compile(r"^\x1b\[[0-9;]*m(?:diff |@@ -)", re.MULTILINE)


@dataclass(frozen=True)
class ExtractedText:
    text: str
    kind: TextKind
    file_name: str | None
    heading: str | None = None  # The title that the file's own styles mark.

    @property
    def title(self) -> str:
        from unswayed.text.titles import shortened, title_of

        styled = shortened(_clean(self.heading or ""))
        return styled or title_of(self.text, self.file_name, self.kind)


def read_bytes(path: Path) -> bytes:
    """Read at most the limit, so that a pipe or a huge file is refused at once."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise Invalid(f"{path} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise Invalid(f"{path} is a folder. Name a file in it.") from None
    except PermissionError:
        raise Invalid(f"{path} cannot be read: permission denied. Check who may read it.") from None
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from None
    _check_size(str(path), data)
    return data


def read(name: str, data: bytes) -> str:
    return read_document(name, data).text


def read_document(name: str, data: bytes) -> ExtractedText:
    """A document of any kind that we take. Its text is never blank."""
    _check_size(name, data)
    file_name = None if name == STDIN else Path(name).name.encode(errors="replace").decode()
    if data and (reader := _reader(name, data)):
        text, heading = child.extract(reader, name, data, MAX_CHARACTERS)
        found = ExtractedText(_clean(text), "plain", file_name, heading)
    else:
        found = _plain_file(name, file_name, data)
    if not found.text.strip():
        raise Invalid(f"{name} is empty. Give a file with some text in it.")
    if len(found.text) > MAX_CHARACTERS:
        raise TooLarge(
            f"{name} is too large: it has {len(found.text):,} characters, and the limit is "
            f"{MAX_CHARACTERS:,}. Give a part of it."
        )
    return found


def decode(name: str, data: bytes) -> str:
    """Plain text: UTF-8, or UTF-16 with its byte order mark. It may be blank."""
    _check_size(name, data)
    binary = Invalid(f"{name} is binary, not text. If it should be text, save it again as UTF-8.")
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        if b"\0" in data:
            raise binary from None
        line = len(error.object[: error.end].splitlines())
        raise Invalid(
            f"{name} is not UTF-8 text: line {line} has the byte {error.object[error.start]:#04x}, "
            "which is another letter in each older encoding. Save the file as UTF-8."
        ) from None
    start = text[:8192]
    if len(_CONTROL.findall(start)) > len(start) / 3:
        raise binary
    return _clean(text)


def _reader(name: str, data: bytes) -> Literal["pdf", "docx"] | None:
    suffix = Path(name).suffix.lower()
    if data.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise Invalid(f"{name} is locked with a password. Save a copy without one.")
    if data.startswith((_OLD_OFFICE, b"{\\rtf")):
        raise Invalid(f"{name} is in an older Office format. {_KINDS}")
    if data.startswith(b"%PDF-") or suffix == ".pdf":
        return "pdf"
    return "docx" if data.startswith(b"PK\x03\x04") or suffix == ".docx" else None


def _plain_file(name: str, file_name: str | None, data: bytes) -> ExtractedText:
    from unswayed.text import diffs

    # A diff holds each file's bytes as they are, so no one encoding fits it.
    text, _ = webencodings.decode(data, "utf-8", errors="backslashreplace")
    if _COLOURED_DIFF.search(text):
        text = _TERMINAL_COLOUR.sub("", text)
    kind = kind_of(_LINE_END.sub("\n", text), file_name)
    if kind == "diff" and "\0" not in text[:200]:
        too_long = len(text) > 2 * MAX_CHARACTERS
        return ExtractedText(text if too_long else diffs.readable(text), kind, file_name)
    text = decode(name, data)
    if kind == "markdown" and "data:image/" in text:
        text, _ = child.extract("markdown", name, text.encode(), MAX_CHARACTERS)
    return ExtractedText(text, kind, file_name)


def _clean(text: str) -> str:
    text = _LINE_END.sub("\n", _TERMINAL_COLOUR.sub("", _UNSTORABLE.sub("", text)))
    return normalised(text, "NFC")


def _check_size(name: str, data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise TooLarge(
            f"{name} is too large: the limit is {MAX_BYTES >> 20} MB. Give a part of it."
        )
