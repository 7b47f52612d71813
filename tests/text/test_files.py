import io
import subprocess
import threading
import tracemalloc
import zipfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from pypdf import PdfWriter

from tests.documents import docx, drawn_pdf, marked_up_docx, paragraph, pdf, writing
from unswayed.errors import Invalid, TooFast, TooLarge
from unswayed.text import child, files

TEXT = "# Café plan\n\n风险 — Риск 🙂\n"
PICTURE = b"BI /W 1 /H 1 /CS /G /BPC 8 ID \x80 EI"
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(64)


def locked(password):
    writer = PdfWriter(clone_from=io.BytesIO(pdf(["Secret plan"])))
    writer.encrypt(password, "owner", algorithm="AES-128")
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def archive(path, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(path, content)
    return file.getvalue()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")],
)
def test_text_reads_alike_however_it_was_saved(mark, encoding, line_end):
    saved = (mark + TEXT.replace("\n", line_end)).encode(encoding)
    assert files.read("plan.md", saved) == files.decode("plan.md", saved) == TEXT


def test_a_diff_keeps_its_spacing():
    diff = "--- a/x.py\n+++ b/x.py\n@@ -1,2 +1,2 @@\n \n-\ta = 1 \n+\ta = 2\n"
    assert files.read("-", diff.encode()) == diff


def test_terminal_colours_are_dropped_and_accents_composed():
    assert files.read("-", "\x1b[32m+cafe\u0301\x1b[m".encode()) == "+caf\xe9"


def test_a_stray_nul_is_cleaned():
    assert files.read("a.txt", b"one\0 two") == "one two"
    assert files.read("a.pdf", pdf(["one\0 two"])) == "one two"


def test_decoding_leaves_an_empty_file_to_its_caller():
    assert files.decode("pack.yaml", b"") == ""


def test_pdf_pages_are_read_in_order_whatever_the_name():
    assert files.read("upload", pdf(["Café (one)\nline", "", "two"])) == "Café (one)\nline\n\ntwo"


def test_a_pdf_that_only_forbids_editing_is_read():
    assert files.read("a.pdf", locked("")) == "Secret plan"


def test_a_scanned_page_among_others_is_not_dropped_silently():
    text = files.read("a.pdf", drawn_pdf([writing("Cover"), PICTURE]))
    assert text == "Cover\n\n[Page 2 is a picture, and was not read.]"


def test_a_docx_table_keeps_its_rows():
    data = docx(["风险 & cost"], [["Queue", "Cost"], ["a|b", ""]])
    assert files.read("A.DOCX", data) == "风险 & cost\n\n| Queue | Cost |\n| a\\|b |  |"


def test_tracked_changes_read_as_accepted():
    body = (
        "<w:p><w:del><w:r><w:delText>May</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>June</w:t></w:r></w:ins></w:p>"
    )
    assert files.read("a.docx", marked_up_docx(body)) == "June"


REFUSED = {
    "no bytes": ("a.pdf", b"", "empty"),
    "only spaces": ("a.md", b"\xef\xbb\xbf \r\n", "empty"),
    "blank pages": ("a.pdf", pdf([""]), "empty"),
    "blank document": ("a.docx", docx([" "]), "empty"),
    "image": ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
    "zeros": ("a.txt", bytes(100), "binary"),
    "spreadsheet": ("a.xlsx", archive("xl/workbook.xml", "<a/>"), "not a DOCX"),
    "older encoding": ("a.txt", "one\r\ncafé au lait".encode("cp1252"), "line 2.*as UTF-8"),
    "cut UTF-16": ("a.txt", TEXT.encode("utf-16")[:-1], "UTF-8"),
    "scan": ("a.pdf", drawn_pdf([PICTURE]), "scanned"),
    "locked PDF": ("a.pdf", locked("word"), "locked"),
    "locked DOCX": ("a.docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "locked"),
    "old Word": ("a.doc", OLD_OFFICE, "older Office format"),
    "cut PDF": ("a.pdf", pdf(["Plan"])[:200], "damaged"),
    "cut DOCX": ("a.docx", docx(["Plan"])[:200], "damaged"),
    "web page": ("a.pdf", b"<html>Sign in</html>", "not a PDF"),
    "broken XML": ("a.docx", marked_up_docx("<w:p>"), "damaged"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(case):
    name, data, cause = REFUSED[case]
    with pytest.raises(Invalid, match=f"^{name} .*{cause}"):
        files.read(name, data)


def test_the_limits_are_exact():
    assert len(files.read("a.txt", b"a" * files.MAX_CHARACTERS)) == files.MAX_CHARACTERS
    with pytest.raises(TooLarge, match="1,000,001 characters"):
        files.read("a.txt", b"a" * (files.MAX_CHARACTERS + 1))
    with pytest.raises(TooLarge, match="10 MB"):
        files.read("a.pdf", bytes(files.MAX_BYTES + 1))


SWELLING = {
    "long part": lambda: archive("word/document.xml", bytes(150_000_000)),
    "long text": lambda: marked_up_docx(paragraph("word " * 400_000)),
    "many paragraphs": lambda: marked_up_docx("<w:p/>" * 3_000_000),
    "long stream": lambda: drawn_pdf([b" " * 45_000_000]),
}


@pytest.mark.parametrize("case", SWELLING)
def test_a_small_file_that_swells_is_refused(case, monkeypatch):
    monkeypatch.setattr(child, "MEMORY", 150 << 20)
    with pytest.raises(TooLarge, match=r"^small is too large"):
        files.read("small", SWELLING[case]())


@pytest.mark.parametrize("limit", ["CPU_SECONDS", "WALL_SECONDS"])
def test_a_document_that_takes_too_long_is_stopped(limit, monkeypatch):
    monkeypatch.setattr(child, limit, 1)
    with pytest.raises(TooLarge, match="takes more than"):
        files.read("a.docx", docx([], [["cell"] * 10] * 9000))


def test_a_long_table_is_read_outside_this_process():
    data = docx([], [["cell"] * 10] * 500)
    tracemalloc.start()
    text = files.read("a.docx", data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert text.count("cell") == 5000
    assert peak < 2_000_000


def test_few_documents_are_read_at_once_and_few_wait(monkeypatch):
    running, go = [], threading.Event()

    def held(*_, **__):
        running.append(1)
        go.wait()
        return subprocess.CompletedProcess([], 0, b'{"text": "Plan", "title": null}', b"")

    monkeypatch.setattr(subprocess, "run", held)
    places = child.AT_ONCE + child.WAITING
    with ThreadPoolExecutor(places + 1) as pool:
        reads = [pool.submit(files.read, "a.pdf", b"%PDF-") for _ in range(places + 1)]
        refused, at_once = next(as_completed(reads)).exception(), len(running)
        go.set()
    assert isinstance(refused, TooFast) and at_once <= child.AT_ONCE
    assert len(running) == places


def test_the_reader_runs_no_code_from_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "pypdf.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert files.read("a.pdf", pdf(["Plan"])) == "Plan"


@hypothesis_settings(max_examples=15)
@given(st.sampled_from([pdf(["Plan"]), docx(["Plan"]), TEXT.encode()]), st.data())
def test_a_corrupted_file_gives_clean_text_or_a_refusal(original, draw):
    at = draw.draw(st.integers(0, len(original) - 1))
    data = original[:at] + draw.draw(st.binary(max_size=8)) + original[at + 4 :]
    with suppress(Invalid, TooLarge):
        text = files.read("upload", data)
        assert text.strip()
        assert not {0, 13} & set(text.encode())


def test_a_path_that_cannot_be_read_says_why(tmp_path, monkeypatch):
    plan = tmp_path / "plan.md"
    with pytest.raises(Invalid, match=r"plan\.md does not exist"):
        files.read_bytes(plan)
    with pytest.raises(Invalid, match="is a folder"):
        files.read_bytes(tmp_path)
    plan.write_bytes(b"Plan")
    assert files.read_bytes(plan) == b"Plan"
    plan.write_bytes(bytes(files.MAX_BYTES + 1))
    with pytest.raises(TooLarge, match=r"plan\.md is too large"):
        files.read_bytes(plan)

    def denied(*_):  # Tests may run as root, whom no file mode stops.
        raise PermissionError

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", denied)
        with pytest.raises(Invalid, match="permission denied"):
            files.read_bytes(plan)
