"""A proposal's text, kind and title, from the file that a command names."""

import sys
from pathlib import Path

from unswayed.errors import TooLarge
from unswayed.text import files
from unswayed.text.fields import MAX_DOCUMENT


def read(file: str) -> files.FileText:
    if file == "-":
        name, data = files.STDIN, sys.stdin.buffer.read(files.MAX_BYTES + 1)
    else:
        name, data = file, files.read_bytes(Path(file))
    found = files.read_document(name, data)
    text = found.text
    if len(text) > MAX_DOCUMENT:
        raise TooLarge(
            f"{name} has {len(text):,} characters, and a proposal may have {MAX_DOCUMENT:,}. "
            "Shorten it, or move the background to a --context file."
        )
    return found
