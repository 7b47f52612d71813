import io
import zipfile

import pytest

from tests.documents import RELATIONS, WORD, docx, marked_up_docx, paragraph
from unswayed.errors import Invalid
from unswayed.text import files, unread


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def line(*runs, look=""):
    return f"<w:p><w:pPr>{look}</w:pPr>{''.join(runs)}</w:p>"


def cell(content, look=""):
    return f"<w:tc><w:tcPr>{look}</w:tcPr>{content}</w:tc>"


def item(text, list_id, depth=0):
    look = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return line(run(text), look=look)


def level(depth, form, text):
    parts = f'<w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/>'
    return f'<w:lvl w:ilvl="{depth}">{parts}</w:lvl>'


def math(form, **parts):
    inside = (f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in parts.items())
    return f"<m:{form}>{''.join(inside)}</m:{form}>"


def equation(content):
    space = "http://schemas.openxmlformats.org/officeDocument/2006/math"
    return f'<m:oMath xmlns:m="{space}">{content}</m:oMath>'


def read(body, **parts):
    return files.read("a.docx", marked_up_docx(body, **parts))


RAISED, LOWERED = (f'<w:vertAlign w:val="{way}script"/>' for way in ("super", "sub"))
BOX = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
TEXT_BOX = (
    '<w:r><mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/'
    f'2006"><mc:Choice><w:drawing>{BOX}</w:drawing></mc:Choice><mc:Fallback><w:pict>{BOX}</w:pict>'
    "</mc:Fallback></mc:AlternateContent></w:r>"
)
PICTURE = '<w:r><w:drawing><blip xmlns="urn:a"/></w:drawing></w:r>'
SEEN = {
    "no-break hyphen": ([run("3"), "<w:r><w:noBreakHyphen/></w:r>", run("5 days")], "3‑5 days"),
    "power": ([run("10"), run("6", RAISED)], "10⁶"),
    "raised letters": ([run("2"), run("n", RAISED), run("+1", RAISED)], "2^(n+1)"),
    "index": ([run("CO"), run("2", LOWERED)], "CO₂"),
    "fraction": ([run("1"), equation(math("f", num="3", den="4"))], "1 3/4 "),
    "power of a sum": ([equation(math("sSup", e="a+b", sup="12"))], " (a+b)^12 "),
    "root": ([equation(math("rad", deg="", e="x+1"))], " √(x+1) "),
    "integral": ([equation(math("nary", sub="0", sup="n", e="x"))], " ∫_0^n x "),
    "brackets": ([equation(math("d", e="x"))], " (x) "),
    "struck": ([run("9", "<w:strike/>"), run("00", "<w:strike/>"), run("7")], "[struck out: 900]7"),
    "struck twice": ([run("900", "<w:dstrike/>"), run("700")], "[struck out: 900]700"),
    "hidden": ([run("900", "<w:vanish/>"), run("700", '<w:vanish w:val="0"/>')], "700"),
    "moved": (
        [f"<w:moveFrom>{run('A')}</w:moveFrom>", run("B"), f"<w:moveTo>{run('A')}</w:moveTo>"],
        "BA",
    ),
    "field": ([run("See "), f'<w:fldSimple w:instr="REF x">{run("7")}</w:fldSimple>'], "See 7"),
    "symbol": ([run("5"), '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', run("4")], "5≥4"),
    "breaks": ([run("1"), "<w:r><w:cr/></w:r>", run("2"), "<w:r><w:ptab/></w:r>"], "1\n2\t"),
    "text box": ([run("Body"), TEXT_BOX], "Body\n\nBoxed"),
    "picture": ([run("See "), PICTURE], "See [picture]"),
    "chart": ([run("See "), PICTURE.replace("blip", "chart")], "See [a chart, not read]"),
}


@pytest.mark.parametrize("case", SEEN)
def test_a_line_reads_as_on_the_page(case):
    runs, seen = SEEN[case]
    assert read(line(*runs)) == seen


def test_a_style_can_strike_text_out():
    styles = '<w:style w:type="character" w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>'
    body = line(run("900", '<w:rStyle w:val="Old"/>'), run("700"))
    assert read(body, styles=("styles", styles)) == "[struck out: 900]700"


def test_a_document_need_not_declare_a_prefix_that_it_never_uses():
    source, file = zipfile.ZipFile(io.BytesIO(docx(["Plan"]))), io.BytesIO()
    with zipfile.ZipFile(file, "w") as copy:
        for path in source.namelist():
            copy.writestr(path, source.read(path).replace(f'xmlns:r="{RELATIONS}"'.encode(), b""))
    assert WORD.encode() in file.getvalue()
    assert files.read("a.docx", file.getvalue()) == "Plan"


def test_clauses_keep_their_numbers():
    levels = level(0, "decimal", "%1.") + level(1, "lowerLetter", "%1(%2)")
    again = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}{level(2, "upperRoman", "%3")}</w:abstractNum>'
        f'<w:abstractNum w:abstractNumId="1">{level(0, "bullet", "o")}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        f'<w:num w:numId="2"><w:abstractNumId w:val="0"/>{again}</w:num>'
        '<w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num>'
    )
    places = [(1, 0), (1, 1), (1, 1), (1, 2), (3, 0), (1, 0), (1, 1), (2, 0), (2, 0)]
    text = read("".join(item("x", *place) for place in places), numbering=("numbering", numbering))
    assert text.split()[::2] == ["1.", "1(a)", "1(b)", "I", "-", "2.", "2(a)", "1.", "2."]


def test_notes_headers_and_footers_follow_the_body():
    mark = f'<w:r><w:rPr>{RAISED}</w:rPr><w:footnoteReference w:id="5"/></w:r>'
    text = read(
        line(run("It costs 10"), mark),
        footnotes=("footnotes", f'<w:footnote w:id="5">{paragraph("Before tax.")}</w:footnote>'),
        header1=("hdr", paragraph("Draft")),
        header2=("hdr", paragraph("Draft")),
    )
    assert text == "It costs 10[note 1]\n\n[Header] Draft\n\n[note 1] Before tax."


def test_merged_cells_leave_each_value_in_its_column():
    first = cell(paragraph("EU"), '<w:vMerge w:val="restart"/>')
    first += cell(paragraph("Both"), '<w:gridSpan w:val="2"/>')
    second = cell("<w:p/>", "<w:vMerge/>") + cell(paragraph("1")) + cell(paragraph("2"))
    table = f"<w:tbl><w:tr>{first}</w:tr><w:tr>{second}</w:tr></w:tbl>"
    assert read(table) == "| EU | Both |  |\n|  | 1 | 2 |"


def test_an_embedded_document_is_named():
    assert read(paragraph("A") + "<w:altChunk/>") == "A\n\n[an embedded document, not read]"


def test_pictures_alone_are_a_scan_even_under_a_header():
    with pytest.raises(Invalid, match="scanned"):
        read(line(PICTURE), header1=("hdr", paragraph("Scanned by the office")))


def test_the_title_style_gives_the_title():
    body = paragraph("Acme") + line(run("Backups"), look='<w:pStyle w:val="Title"/>')
    found = files.read_document("a.docx", marked_up_docx(body))
    assert (found.title, found.kind) == ("Backups", "plain")


def test_a_look_counts_from_a_paragraphs_style_and_when_set_by_hand():
    styles = (
        '<w:style w:type="paragraph" w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>'
        '<w:style w:type="paragraph" w:styleId="Older"><w:basedOn w:val="Old"/></w:style>'
    )
    kept = run("Kept", '<w:strike w:val="0"/>')
    body = line("<w:r><w:t>900</w:t></w:r>", kept, look='<w:pStyle w:val="Older"/>')
    body += line(run("2"), run("10", '<w:position w:val="10"/>'))
    assert read(body, styles=("styles", styles)) == "[struck out: 900]Kept\n\n2¹⁰"


def test_comments_and_scanned_pages_are_named_as_not_read():
    picture = '<w:drawing><w:extent cx="5760000" cy="7920000"/><w:blip/></w:drawing>'
    scan = line(f"<w:r>{picture}</w:r>")
    text = read(line(run("Cover"), '<w:r><w:commentReference w:id="0"/></w:r>') + scan)
    assert unread.notices([("a.docx", text)]) == [
        "In a.docx, this was not read: a comment, a full page picture."
    ]
    with pytest.raises(Invalid, match="is scanned"):
        read(scan * 2)
