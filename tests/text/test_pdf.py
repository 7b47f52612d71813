import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject

from tests.documents import drawn_pdf, pdf, writing
from unswayed.errors import Invalid
from unswayed.text import files

DOT = b"BI /W 1 /H 1 /CS /G /BPC 8 ID \x80 EI"
SCAN = b"q 612 0 0 792 0 0 cm " + DOT + b" Q "
LOGO = b"q 40 0 0 40 0 0 cm " + DOT + b" Q "


def entries(**fields):
    def value(given):
        if not isinstance(given, str):
            return given
        return NameObject(given) if given.startswith("/") else TextStringObject(given)

    return DictionaryObject({NameObject(f"/{key}"): value(each) for key, each in fields.items()})


def test_what_was_filled_in_is_read_with_its_page():
    writer, file = PdfWriter(clone_from=io.BytesIO(pdf(["Budget:", "Terms"]))), io.BytesIO()
    options = ArrayObject([ArrayObject(map(TextStringObject, ["2", "Yearly"]))])
    writer.pages[0][NameObject("/Annots")] = ArrayObject(
        [
            entries(Subtype="/Widget", FT="/Tx", T="budget", V="48000 EUR"),
            entries(Subtype="/Widget", Parent=entries(FT="/Tx", T="t1", TU="Owner", V="Ops")),
            entries(Subtype="/Widget", FT="/Tx", T="blank"),
            entries(Subtype="/Widget", FT="/Btn", T="urgent", V="/Yes"),
            entries(Subtype="/Widget", FT="/Btn", T="audited", V="/Off"),
            entries(Subtype="/Widget", FT="/Ch", T="billing", V="2", Opt=options),
            entries(Subtype="/FreeText", Contents="Typed on"),
        ]
    )
    writer.write(file)
    assert files.read("a.pdf", file.getvalue()) == (
        "Budget:\nbudget: 48000 EUR\nOwner: Ops\nurgent: [x] Yes\naudited: [ ]\n"
        "billing: Yearly\nTyped on\n\nTerms"
    )


@pytest.mark.parametrize(
    ("pages", "named"),
    [
        ([SCAN + writing(f"Scanned at the office, page {n}") for n in (1, 2, 3)], "pages 1, 2, 3"),
        ([writing("Cover"), *[SCAN] * 4], "pages 2, 3, 4, 5"),
        ([SCAN + writing("Received")], "page 1"),
    ],
    ids=["stamped", "covered", "one"],
)
def test_a_pdf_that_is_mostly_scans_is_refused_with_their_pages(pages, named):
    with pytest.raises(Invalid, match=f"a.pdf is scanned: {named} "):
        files.read("a.pdf", drawn_pdf(pages))


def test_a_stamped_scan_among_written_pages_is_named():
    text = files.read("a.pdf", drawn_pdf([writing("One"), SCAN + writing("Copy"), writing("Two")]))
    assert text == "One\n\nCopy\n[Page 2 is a picture, and was not read.]\n\nTwo"


def test_a_logo_or_a_scan_with_its_text_is_no_scan():
    recognised = "The supplier delivers within five days. " * 4
    text = files.read("a.pdf", drawn_pdf([LOGO + writing("Yes"), SCAN + writing(recognised)]))
    assert text == f"Yes\n\n{recognised.strip()}"
