"""The text of a PDF."""

import io
import logging
import unicodedata
from typing import Any

import pypdf
from pypdf.errors import LimitReachedError

from unswayed.errors import Invalid, UnswayedError
from unswayed.text.unpacking import Allowance

_STREAM_BYTES = 5_000_000
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}

# Without a handler, each flaw that pypdf mends would be printed on the user's terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def extract(name: str, data: bytes, max_characters: int) -> str:
    allowance = Allowance(name, max_characters)
    try:
        with pypdf.apply_configuration(
            zlib_maximum_output_length=_STREAM_BYTES,
            lzw_maximum_output_length=_STREAM_BYTES,
            brotli_maximum_output_length=_STREAM_BYTES,
            run_length_maximum_output_length=_STREAM_BYTES,
            array_based_stream_maximum_output_length=_STREAM_BYTES,
            stream_parsing_work_maximum_count=500_000,
            page_tree_maximum_entries=10_000,
        ):
            return _read(name, pypdf.PdfReader(io.BytesIO(data)), allowance)
    except UnswayedError:
        raise
    except LimitReachedError:
        raise allowance.refusal() from None
    except Exception as error:  # A broken file can raise nearly anything in the parser.
        raise Invalid(f"{name} is damaged, or is not a PDF. Export it again.") from error


def _read(name: str, reader: pypdf.PdfReader, allowance: Allowance) -> str:
    # A PDF that only forbids printing or editing opens with the empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise Invalid(f"{name} is locked with a password. Save a copy without one.")
    # Unpacking is far quicker than parsing, so weigh every page before reading one.
    for page in reader.pages:
        if (contents := page.get_contents()) is not None:
            allowance.spend(size=len(contents.get_data()))

    texts = [_page_text(page, allowance) for page in reader.pages]
    scans = [n for n, page in enumerate(reader.pages) if not texts[n] and len(page.images)]
    if scans and not any(texts):
        raise Invalid(f"{name} is scanned: it has pictures and no text. Run OCR on it first.")
    for n in scans:
        texts[n] = f"[Page {n + 1} is a picture, and was not read.]"
    return "\n\n".join(filter(None, texts)).translate(_LIGATURES)


def _page_text(page: pypdf.PageObject, allowance: Allowance) -> str:
    pending = 0  # pypdf reports text only as a line ends, so its bytes are charged meanwhile.

    def operation(operator: bytes, operands: list[Any], *_: object) -> None:
        nonlocal pending
        shown = operands[0] if operator == b"TJ" and operands else operands
        size = sum(len(piece) for piece in shown if isinstance(piece, bytes))
        pending += size
        allowance.spend(markup=1, characters=size)

    def line(text: str, *_: object) -> None:
        nonlocal pending
        charged, pending = pending, 0
        allowance.spend(characters=len(text) - charged)

    text = page.extract_text(visitor_operand_before=operation, visitor_text=line)
    allowance.spend()  # pypdf swallows an error that is raised inside an embedded form.
    return text.strip()
