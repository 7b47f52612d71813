"""The function around some lines of code, told by indentation so that any language will do."""

import re
from collections.abc import Sequence

# How many lines a function is followed each way.
FURTHEST = 100

_NAMED = re.compile(r"\b(?:def|func|fn|fun|function|sub|proc)\b|=>\s*[{(]?\s*$")
_SIGNATURE = re.compile(r"\s*[\w@~][\w\s:<>,.*&\[\]?~@]*\((?:.*\)[^;=]*)?\{?\s*$")
_CONTROL = re.compile(
    r"\W*(?:if|else|elif|for|foreach|while|do|switch|case|match|try|catch|except|finally|with"
    r"|using|lock|synchronized|return|raise|throw|await|async (?:with|for))\b"
)
_CLOSES = re.compile(r"\s*(?:[)\]}]|end\b)")
_GOES_ON = re.compile(r"\s*(?:[)\]].*[:{]|\{)\s*$")


def around(lines: Sequence[str], first: int, last: int) -> range:
    """The line numbers, from 1, of those lines and of the functions that hold them."""
    first, last = (min(max(number, 1), len(lines)) - 1 for number in (first, last))
    start, last_start = _start(lines, first), _start(lines, last)
    top = first if start is None else start
    while top and lines[top - 1].lstrip().startswith(("@", "#[")):
        top -= 1
    bottom = last if last_start is None else _end(lines, last_start, last)
    return range(top + 1, min(bottom + 2, len(lines) + 1))


def _start(lines: Sequence[str], at: int) -> int | None:
    depth = None
    for number in range(at, max(at - FURTHEST, -1), -1):
        line = lines[number][:300]
        if (
            not line.strip()
            or _GOES_ON.match(line)
            or (depth is not None and _indent(line) >= depth)
        ):
            continue
        is_signature = depth is not None and _SIGNATURE.match(line) and not _is_call(line)
        if not _CONTROL.match(line) and (_NAMED.search(line) or is_signature):
            return number
        depth = _indent(line) + bool(_CLOSES.match(line))
    return None


def _end(lines: Sequence[str], start: int, at: int) -> int:
    end = at
    for number in range(max(at, start) + 1, min(at + FURTHEST, len(lines))):
        line = lines[number][:300]
        if line.strip() and _indent(line) <= _indent(lines[start]) and not _GOES_ON.match(line):
            return number if _CLOSES.match(line) else end
        end = number if line.strip() else end
    return end


def _is_call(line: str) -> bool:
    """`name(` alone begins a call over several lines, where a signature has a type before it."""
    return line.rstrip().endswith("(") and len(line.split()) == 1


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
