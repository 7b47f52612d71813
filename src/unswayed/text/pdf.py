"""The text of a PDF, with what was filled in. This runs in the child process."""

import io
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdf
from pypdf.errors import LimitReachedError
from pypdf.generic import DictionaryObject

from unswayed.errors import Invalid, TooLarge
from unswayed.text.pdf_looks import Looks

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_DIGITS = str.maketrans("", "", "0123456789")
_STREAM_BYTES = 5_000_000
_HIDDEN = 2


@dataclass
class Page:
    text: str = ""
    drawn: bool = False
    covered: float = 0  # The share of it that pictures cover.


def extract(data: bytes) -> tuple[str, None]:
    try:
        with pypdf.apply_configuration(zlib_maximum_output_length=_STREAM_BYTES):
            reader = pypdf.PdfReader(io.BytesIO(data))
            # A PDF that only forbids printing or editing opens with the empty password.
            if reader.is_encrypted and not reader.decrypt(""):
                raise Invalid("is locked with a password. Save a copy without one.")
            pages = [_read(page) for page in reader.pages]
    except LimitReachedError:
        raise TooLarge("is too large: a page unpacks past the limit. Give a part of it.") from None
    scans = _scans(pages)
    if len(scans) > sum(page.drawn or bool(page.text) for page in pages) / 2:
        named = ", ".join(map(str, scans[:20])) + (", …" if scans[20:] else "")
        which = f"pages {named} are pictures" if scans[1:] else f"page {named} is a picture"
        raise Invalid(f"is scanned: {which}, with no text to read. Run OCR on it first.")
    for number in scans:
        pages[number - 1].text += f"\n[Page {number} is a picture, and was not read.]"
    return "\n\n".join(page.text.strip() for page in pages if page.text).translate(_LIGATURES), None


def _read(source: pypdf.PageObject) -> Page:
    page, area = Page(), abs(source.mediabox.width * source.mediabox.height) or 1
    looks = Looks()

    def note_drawing(operator: bytes, operands: Any, matrix: list[float], _: Any) -> None:
        looks.note_path(operator, operands, matrix)
        page.drawn |= operator in (b"Do", b"INLINE IMAGE", b"c")  # Curves may be outlined letters.
        if operator in (b"Do", b"INLINE IMAGE"):  # A picture fills the unit square.
            page.covered += abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]) / area

    text = source.extract_text(visitor_operand_before=note_drawing, visitor_text=looks.note_text)
    page.text = "\n".join([looks.marking(text).strip(), *dict.fromkeys(_filled_in(source))]).strip()
    return page


def _filled_in(page: pypdf.PageObject) -> Iterator[str]:
    """The form fields' values, and text that was typed onto the page."""
    for reference in page.annotations or ():
        note = reference.get_object()
        if not isinstance(note, DictionaryObject) or note.get("/F", 0) == _HIDDEN:
            continue
        if note.get("/Subtype") == "/FreeText" and "/Contents" in note:
            yield str(note["/Contents"])
        elif note.get("/Subtype") == "/Widget" and (value := _value(note)):
            yield f"{note.get_inherited('/TU') or note.get_inherited('/T') or 'Field'}: {value}"


def _value(field: Any) -> str:
    value, kind = field.get_inherited("/V"), field.get_inherited("/FT")
    if kind == "/Btn":
        return "[ ]" if value in (None, "/Off") else f"[x] {str(value).removeprefix('/')}"
    if kind == "/Sig":
        return "[signed]" if value else ""
    # A list's option may be a pair: the value that is stored, and the words that are shown.
    options = [option.get_object() for option in field.get_inherited("/Opt") or ()]
    shown = {pair[0]: pair[-1] for pair in options if isinstance(pair, list)}
    values = value if isinstance(value, list) else [value]
    return ", ".join(str(shown.get(each, each)) for each in values if isinstance(each, str))


def _scans(pages: list[Page]) -> list[int]:
    """The numbers of the pages that are a picture, with no text or only a stamp on it."""
    lines = [page.text.translate(_DIGITS).splitlines() for page in pages]
    seen = Counter(line for each in lines for line in set(each))

    def is_scan(page: Page, lines: list[str]) -> bool:
        own = sum(len(line) for line in lines if seen[line] == 1)
        stamped = page.covered > 0.5 and own < 100 and len(page.text) < 300
        return stamped or (page.drawn and not page.text)

    return [n + 1 for n, page in enumerate(pages) if is_scan(page, lines[n])]
