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


def at(x, y, text, size=12):
    return f"BT {x} {y} Td /F1 {size} Tf ({text}) Tj ET ".encode()


@pytest.mark.parametrize(
    ("drawing", "read"),
    [
        (at(50, 700, "10") + at(63, 704.6, "6", 7) + at(67, 700, " units"), "10⁶ units"),
        (at(50, 700, "CO") + at(67, 699, "2", 7), "CO₂"),
        (at(50, 700, "S") + at(58, 700, "MALL", 9), "SMALL"),
        (at(50, 700, "900") + b"50 703 m 70 703 l S " + at(70, 700, "7"), "[struck out: 900]7"),
        (b"50 703 20 .6 re f " + at(50, 700, "900") + at(70, 700, "7"), "[struck out: 900]7"),
        (at(50, 700, "Underlined") + b"50 698.8 m 110 698.8 l S", "Underlined"),
        (at(50, 700, "On a grid") + b"10 703 m 300 703 l S", "On a grid"),
        (b"50 697 40 14 re f " + at(50, 700, "Shaded"), "Shaded"),
    ],
)
def test_raised_and_struck_text_does_not_run_into_its_neighbours(drawing, read):
    assert files.read("a.pdf", drawn_pdf([drawing])) == read
