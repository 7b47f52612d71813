"""The text of a Word document, with its lists, tables and notes."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.parsers import expat

from docx2python import docx2python
from docx2python.depth_collector import Par
from docx2python.iterators import is_tbl

from unswayed.errors import Invalid, UnswayedError
from unswayed.text.unpacking import Allowance

_PICTURE = re.compile(r"----(?:media/|Image alt text---->)[^\n<]*?(?:----|<)")
_PARAGRAPH_COST = 20


def extract(name: str, data: bytes, max_characters: int) -> str:
    try:
        parts = _unpack(name, data, Allowance(name, max_characters))
        with docx2python(parts, duplicate_merged_cells=False) as document:
            text = "\n\n".join(filter(str.strip, map(_block, document.document_pars)))
    except UnswayedError:
        raise
    except Exception as error:  # A broken file can raise nearly anything in the parser.
        raise Invalid(f"{name} is damaged, or is not a DOCX file. Save it again.") from error
    if text and not _PICTURE.sub("", text).strip():
        raise Invalid(f"{name} is scanned: it has pictures and no text. Run OCR on it first.")
    return _PICTURE.sub("[picture]", text)


def _unpack(name: str, data: bytes, allowance: Allowance) -> io.BytesIO:
    """A copy with the XML parts only, each measured: docx2python itself sets no limit."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as unpacked:
        if not any(path.startswith("word/") for path in packed.namelist()):
            raise Invalid(f"{name} is a binary archive, not a DOCX file. Export it as PDF or text.")
        for part in packed.infolist():
            if not part.filename.endswith((".xml", ".rels")):
                continue
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("Word never packs this way, and it cannot be bounded.")
            allowance.spend(size=part.file_size)
            with packed.open(part) as file:
                xml = file.read(part.file_size)  # Without a size, a false header is not caught.
            if xml:
                _measure(xml, allowance)
            unpacked.writestr(part.filename, xml)
    return copy


def _measure(xml: bytes, allowance: Allowance) -> None:
    def opened(tag: str, attributes: dict[str, str]) -> None:
        kind = tag.rpartition(":")[2]
        allowance.spend(markup=_PARAGRAPH_COST if kind == "p" else 1)
        if kind in ("gridSpan", "ilvl"):  # Each makes as many cells or tabs as it says.
            allowance.spend(markup=sum(abs(int(value)) for value in attributes.values()))

    parser = expat.ParserCreate()
    parser.StartElementHandler = opened
    parser.CharacterDataHandler = lambda text: allowance.spend(characters=len(text.strip()))
    parser.Parse(xml, True)


def _block(rows: list[list[list[Par]]]) -> str:
    if not is_tbl(rows):
        return "\n\n".join(text for row in rows for cell in row for text in _paragraphs(cell))
    return "\n".join(f"| {' | '.join(map(_cell, row))} |" for row in rows)


def _cell(cell: list[Par]) -> str:
    return " ".join(" ".join(_paragraphs(cell)).split()).replace("|", "\\|")


def _paragraphs(cell: list[Par]) -> Iterator[str]:
    return filter(str.strip, ("".join(paragraph.run_strings) for paragraph in cell))
