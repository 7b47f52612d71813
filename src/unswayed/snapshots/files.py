"""A snapshot's files, and what a seat's tools print of them.

A path is only ever a key in memory, so none can reach the disk.
"""

import hashlib
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Self

# Characters of a tool's output, besides one line that says how to get more.
MAX_OUTPUT = 16_000
MAX_LINES, MAX_LINE = 400, 1000
MAX_SEARCH, MAX_HITS, MAX_HIT = 300, 60, 240
MAX_NAMED = 5
_HITS_IN_EACH_OF_MANY_FILES = 5


class Snapshot:
    def __init__(self, id: str, contents: Mapping[str, bytes | None]) -> None:
        """A file with no content is known by its name only, as a link or a binary file is."""
        self.id = id
        self._contents = dict(sorted(contents.items()))
        self.paths = list(self._contents)

    @classmethod
    def of(cls, texts: Mapping[str, str | None]) -> Self:
        contents = {path: None if text is None else text.encode() for path, text in texts.items()}
        return cls(hashlib.sha256(ascii(sorted(texts.items())).encode()).hexdigest(), contents)

    def text(self, path: str) -> str | None:
        content = self._contents.get(self._key(path))
        return None if content is None else _decoded(content)

    def named_in(self, text: str) -> list[str]:
        """The first files that a text names: by path, or by a name that only one file has."""
        by_name = defaultdict(list)
        for path in self.paths:
            by_name[posixpath.basename(path)].append(path)
        words = (word.rstrip(".").removeprefix("./") for word in re.findall(r"[\w./-]+", text))
        found = ([word] if word in self._contents else by_name.get(word, []) for word in words)
        return list(dict.fromkeys(paths[0] for paths in found if len(paths) == 1))[:MAX_NAMED]

    def read_file(
        self, path: str, start: int | None = None, end: int | None = None, limit: int = MAX_OUTPUT
    ) -> str:
        path = self._key(path)
        if path not in self._contents:
            return self.list_files(path, limit)
        if (text := self.text(path)) is None:
            return f"{path} has no text here: it is binary, too large, ignored or a link."
        if not text:
            return f"{path} is empty."
        # Only a line feed ends a line, as in a diff.
        lines = text.removesuffix("\n").split("\n")
        first = max(start or 1, 1)
        last = min(end or len(lines), len(lines), first + MAX_LINES - 1)
        if first > last:
            return f"{path} has lines 1 to {len(lines)}. Give a start and an end among them."
        shown = _fitting(
            (f"{n} {_excerpt(lines[n - 1], 0, MAX_LINE)}" for n in range(first, last + 1)), limit
        )
        last = first + len(shown) - 1
        more = [f"[Read on with start={last + 1}.]"] if last < len(lines) else []
        return "\n".join([f"{path}, lines {first} to {last} of {len(lines)}:", *shown, *more])

    def search(self, text: str, limit: int = MAX_OUTPUT) -> str:
        """Finds the literal text, or else the same letters in any case."""
        text = text.strip("\r\n")
        if not text.strip() or len(text) > MAX_SEARCH:
            return f"Give a text of 1 to {MAX_SEARCH} characters to search for."
        wanted = text.encode(errors="backslashreplace")
        texts = {path: content for path, content in self._contents.items() if content}
        found = {path: content for path, content in texts.items() if wanted in content}
        notes = []
        if not found:
            wanted = wanted.lower()
            lowered = ((path, content.lower()) for path, content in texts.items())
            found = {path: content for path, content in lowered if wanted in content}
            notes.append("[These differ from the text in case.]")
        if not found:
            return "No file holds that text. The search is literal, and takes no pattern."

        each = max(MAX_HITS // len(found), _HITS_IN_EACH_OF_MANY_FILES)
        hits = (
            (path, hit)
            for path, content in found.items()
            for hit in _hits(path, texts[path], content, wanted, each)
        )
        first = list(islice(hits, MAX_HITS + 1))
        shown = _fitting((hit for _, hit in first), limit * 3 // 4)
        if len(shown) < len(first) or len(first) > MAX_HITS:
            rest = list(found)[list(found).index(first[len(shown) - 1][0]) :]
            names = ", ".join(_fitting(rest[:MAX_HITS], limit // 4))
            notes.append(
                f"[Cut short: {len(found):,} files hold it. Search for a longer text, "
                f"or read one of the next: {names}]"
            )
        return "\n".join([*shown, *notes])

    def list_files(self, path: str | None = None, limit: int = MAX_OUTPUT) -> str:
        """Every file below a folder if they fit, or else its own files and folders.

        The start of a name also serves, which is how to see the rest of a large folder.
        """
        start = self._key(path or "")
        below = [name for name in self.paths if name.startswith(f"{start}/")]
        if below:
            start += "/"
        below = below or [name for name in self.paths if name.startswith(start)]
        if not below:
            return self._absent(start)
        if len(_fitting(below[:MAX_LINES], limit)) == len(below):
            return "\n".join(below)
        folders = Counter(start + "".join(name[len(start) :].partition("/")[:2]) for name in below)
        entries = [
            f"{name} ({n:,} files)" if name[-1] == "/" else name for name, n in folders.items()
        ]
        shown = _fitting(entries[:MAX_LINES], limit)
        more = f"{len(entries) - len(shown):,} more. " if len(shown) < len(entries) else ""
        return "\n".join(
            [*shown, f"[{more}Give a folder, or the start of a path, to see its files.]"]
        )

    def _key(self, path: str) -> str:
        if path in self._contents:
            return path
        key = posixpath.normpath(path.strip() or ".")
        # A diff names a file with one of these before it.
        if key not in self._contents and key[:2] in ("a/", "b/") and key[2:] in self._contents:
            return key[2:]
        return "" if key in (".", "/") else key

    def _absent(self, path: str) -> str:
        if not self.paths:
            return "The repository has no files."
        name = "/" + posixpath.basename(path)
        alike = [other for other in self.paths if f"/{other}".endswith(name)][:5]
        hint = f"Did you mean {' or '.join(alike)}?" if alike else "Paths start at its root."
        return f"The repository has no such file or folder. {hint}"


def _hits(path: str, content: bytes, searched: bytes, wanted: bytes, most: int) -> Iterator[str]:
    """Each line of `content` at which `searched`, a copy in some case, holds what is wanted."""
    number, counted, at = 1, 0, searched.find(wanted)
    for _ in range(most):
        start = content.rfind(b"\n", 0, at) + 1
        end = content.find(b"\n", at) + 1 or len(content)
        number, counted = number + content.count(b"\n", counted, start), start
        before = len(_decoded(content[start:at]))
        line = _excerpt(_decoded(content[start:end]), before - MAX_HIT // 3, MAX_HIT)
        yield f"{path}:{number}: {line}"
        if (at := searched.find(wanted, end)) < 0:
            return
    yield f"[{path} has more after line {number}. Read it, or search for a longer text.]"


def _decoded(content: bytes) -> str:
    return content.decode(errors="backslashreplace")


def _excerpt(line: str, start: int, length: int) -> str:
    line = line.rstrip("\r\n")
    start = max(min(start, len(line) - length), 0)
    return "…" * (start > 0) + line[start : start + length] + "…" * (start + length < len(line))


def _fitting(lines: Iterable[str], limit: int) -> list[str]:
    """The first lines that fit, and at least one."""
    kept: list[str] = []
    for line in lines:
        limit -= len(line) + 2
        if limit < 0 and kept:
            break
        kept.append(line)
    return kept
