"""A proposal's text and title, from the file that a command names."""

import sys
from pathlib import Path

from unswayed.errors import TooLarge
from unswayed.proposals.titles import title_of
from unswayed.text import files
from unswayed.text.fields import MAX_DOCUMENT


def read(file: str) -> tuple[str, str]:
    if file == "-":
        name, data = "standard input", sys.stdin.buffer.read(files.MAX_BYTES + 1)
    else:
        name, data = file, files.read_bytes(Path(file))
    text = files.read(name, data)
    if len(text) > MAX_DOCUMENT:
        raise TooLarge(
            f"{name} has {len(text):,} characters, and a proposal may have {MAX_DOCUMENT:,}. "
            "Shorten it, or move the background to a --context file."
        )
    own_name = None if file == "-" else Path(file).name.encode(errors="replace").decode()
    return text, title_of(text, own_name)
