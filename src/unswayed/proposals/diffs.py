"""A model cannot count lines, so a diff reaches it with their numbers."""

import re

_HUNK = re.compile(r"^@@ -\d+(?:,\d+)? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


def is_diff(text: str) -> bool:
    return bool(_HUNK.search(text))


def numbered(text: str) -> str:
    """Each line that the new file has, led by its number there."""
    lines, number, end = [], 0, 0
    for line in text.split("\n"):
        if hunk := _HUNK.match(line):
            number = int(hunk[1][:12])
            end = number + int((hunk[2] or "1")[:12])
        elif number < end and line[:1] in ("+", " ", ""):
            line = f"{number} {line}"
            number += 1
        lines.append(line)
    return "\n".join(lines)
