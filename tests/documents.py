"""Small real PDF and DOCX files, made in memory."""

import io
import zipfile
from xml.sax.saxutils import escape

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def pdf(pages: list[str]) -> bytes:
    """A page for each text, which must fit Windows-1252."""
    return drawn_pdf([writing(page) for page in pages])


def writing(text: str) -> bytes:
    lines = (f"<{line.encode('cp1252').hex()}> Tj T*" for line in text.splitlines())
    return f"BT /F1 11 Tf 14 TL 72 720 Td {' '.join(lines)} ET".encode()


def drawn_pdf(drawings: list[bytes]) -> bytes:
    """A page for each stream of PDF operators."""
    writer = PdfWriter()
    font = _entries(Type="/Font", Subtype="/Type1", BaseFont="/Arial", Encoding="/WinAnsiEncoding")
    for drawing in drawings:
        page = writer.add_blank_page(612, 792)
        page[NameObject("/Resources")] = _entries(Font=_entries(F1=font))
        contents = DecodedStreamObject()
        contents.set_data(drawing)
        page.replace_contents(contents.flate_encode())
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def _entries(**entries):
    return DictionaryObject(
        (NameObject(f"/{key}"), NameObject(value) if isinstance(value, str) else value)
        for key, value in entries.items()
    )


def docx(paragraphs: list[str], table: list[list[str]] | None = None) -> bytes:
    """The paragraphs, and then the table's rows."""
    body = "".join(map(paragraph, paragraphs))
    if table:
        rows = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in table)
        body += "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>"
    return marked_up_docx(body)


def paragraph(text: str) -> str:
    return f'<w:p><w:r><w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p>'


def marked_up_docx(body: str, **others: tuple[str, str]) -> bytes:
    """A document with this WordprocessingML as its body. Another part is its root and content."""
    parts = {
        "[Content_Types].xml": (
            f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Override PartName="/word/document.xml" ContentType="application/'
            'vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>'
        ),
        "_rels/.rels": (
            f'<Relationships xmlns="{PACKAGE}/relationships"><Relationship Id="rId1" '
            f'Type="{RELATIONS}/officeDocument" Target="word/document.xml"/></Relationships>'
        ),
        "word/document.xml": (
            f'<w:document xmlns:w="{WORD}" xmlns:r="{RELATIONS}">'
            f"<w:body>{body}</w:body></w:document>"
        ),
    }
    for name, (root, content) in others.items():
        parts[f"word/{name}.xml"] = f'<w:{root} xmlns:w="{WORD}">{content}</w:{root}>'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, xml in parts.items():
            archive.writestr(path, xml)
    return file.getvalue()
