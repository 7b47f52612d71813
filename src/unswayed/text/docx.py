"""The text of a Word document, from mammoth's tree. This runs in the child process."""

import re
from itertools import groupby
from typing import Any

from mammoth import documents as tree  # type: ignore[import-untyped]
from mammoth.docx import read  # type: ignore[import-untyped]

from unswayed.errors import Invalid
from unswayed.text import docx_markup
from unswayed.text.marks import marked

_MOST_COLUMNS = 63  # Word's own limit.


def extract(data: bytes) -> tuple[str, str | None]:
    document = read(docx_markup.simplified(data)).value
    writer = _Writer()
    blocks = writer.blocks(document.children)
    for number, reference in enumerate(writer.notes, 1):
        note = writer.blocks(document.notes.resolve(reference).body)
        blocks.append(f"[note {number}] {' '.join(note).strip()}")
    text = "\n\n".join(blocks)
    body = re.split(r"\[(?:Header|Footer)\] ", text)[0]
    if body.strip() and not docx_markup.PICTURES.sub("", body).strip():
        raise Invalid("is scanned: it has pictures and no text. Run OCR on it first.")
    return text, _title(document.children)


def _title(blocks: list[Any]) -> str | None:
    """The paragraph in the Title style, or a heading that opens the document."""
    paragraphs = [block for block in blocks[:30] if isinstance(block, tree.Paragraph)]
    written = [(p, text) for p in paragraphs for text in _Writer().blocks([p])]
    for position, (paragraph, text) in enumerate(written):
        style = (paragraph.style_name or paragraph.style_id or "").lower()
        if style == "title" or (style.startswith("heading") and not position):
            return text
    return None


class _Writer:
    def __init__(self) -> None:
        self.notes: list[Any] = []

    def blocks(self, elements: list[Any]) -> list[str]:
        return [text for text in map(self.text, elements) if text.strip()]

    def text(self, element: Any) -> str:
        match element:
            case tree.Text():
                return str(element.value).replace("\N{SOFT HYPHEN}", "")
            case tree.Tab():
                return "\t"
            case tree.Break():
                return "\n"
            case tree.Checkbox():
                return "[x] " if element.checked else "[ ] "
            case tree.NoteReference() if element not in self.notes:
                self.notes.append(element)
                return f"[note {len(self.notes)}]"
            case tree.Table():
                return "\n".join(self.blocks(element.children))
            case tree.TableRow():
                return "|" + "".join(map(self.text, element.children))
            case tree.TableCell():
                words = " ".join(self.blocks(element.children)).replace("|", "\\|").split()
                return f" {' '.join(words)} |" + "  |" * (min(element.colspan, _MOST_COLUMNS) - 1)
        # Word splits a word into runs at will, so those that look alike are marked as one.
        runs = groupby(getattr(element, "children", ()), _look)
        text = "".join(marked("".join(map(self.text, alike)), *look) for look, alike in runs)
        address = getattr(element, "href", None)
        return f"{text} ({address})" if address and text.strip() and address != text else text


def _look(element: Any) -> tuple[bool, str]:
    if not isinstance(element, tree.Run):
        return False, ""
    is_note = any(isinstance(child, tree.NoteReference) for child in element.children)
    return element.is_strikethrough, "" if is_note else element.vertical_alignment
