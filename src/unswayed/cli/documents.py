"""A proposal's text, kind and title, from the file that a command names; and a stored file."""

import sys
from pathlib import Path

from unswayed.attachments.resources import File
from unswayed.cli.terminal import print_json
from unswayed.client import Client
from unswayed.errors import NotFound, TooLarge
from unswayed.text import files
from unswayed.text.fields import MAX_DOCUMENT
from unswayed.text.showing import visible


def read(file: str) -> files.ExtractedText:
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


def of_card(client: Client, id: str) -> files.ExtractedText:
    from unswayed.reports.cards import as_proposal

    title, text = as_proposal(client.get_card(id))
    return files.ExtractedText(text, "markdown", file_name=None, heading=title)


def show(client: Client, attached: list[File], name: str, as_json: bool) -> None:
    """Print the text of the attached file that has this name or id."""
    matching = [file for file in attached if name in (file.name, file.id)]
    if len(matching) != 1:
        known = ", ".join(f"{file.name} ({file.id})" for file in attached) or "none"
        raise NotFound(f"{name!r} names {len(matching)} of its files. It has: {known}.")
    found = client.get_file(matching[0].id)
    if as_json:
        print_json(found)
    else:
        print(visible(found.text))
