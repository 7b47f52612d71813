"""A model cannot count lines, so a diff reaches it with their numbers."""

import re
from collections.abc import Iterator

_HUNK = re.compile(r"^@@ -\d+(?:,\d+)? \+(\d{1,9})(?:,(\d{1,9}))? @@", re.MULTILINE)
_FILE = re.compile(r"\+\+\+ (?:b/)?([^\t]+)")


def is_diff(text: str) -> bool:
    return bool(_HUNK.search(text))


def numbered(text: str) -> str:
    return "\n".join(f"{number} {line}" if number else line for _, number, line in _lines(text))


def added_lines(text: str) -> list[str]:
    return [f"{file}:{number}" for file, number, line in _lines(text) if number and line[:1] == "+"]


def changed_files(text: str) -> list[str]:
    return list(dict.fromkeys(file for file, number, _ in _lines(text) if file and number))


def _lines(text: str) -> Iterator[tuple[str, int | None, str]]:
    """Each line with its file and, if the new file has it, its number there."""
    file, number, end = "", 0, 0
    for line in text.split("\n"):
        if number < end and line[:1] in ("+", " ", ""):
            yield file, number, line
            number += 1
            continue
        if hunk := _HUNK.match(line):
            number = int(hunk[1])
            end = number + int(hunk[2] or 1)
        elif named := _FILE.match(line):
            file = named[1]
        yield file, None, line
