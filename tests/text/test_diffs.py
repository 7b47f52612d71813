import base64
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unswayed.text import diffs, files

HEAD = b"--- a/run.sh\n+++ b/run.sh\n@@ -1 +1 @@\n"


@pytest.fixture
def git(tmp_path):
    """Commit these files over a first version of each, and give what a git command prints."""

    def run(*words):
        who = ["-c", "user.name=Zoë", "-c", "user.email=z@example.com"]
        return subprocess.check_output(["git", *who, *words], cwd=tmp_path)

    def change(name, before, after, *command, message="Change"):
        run("init", "-q")
        for content in (before, after):
            (tmp_path / name).write_bytes(content)
            run("add", ".")
            run("commit", "-qm", message)
        return run(*command or ("diff", "HEAD~"))

    return change


def added(text):
    return [(row.path, row.line) for row in diffs.rows(text) if row.is_change and row.number]


def test_a_file_in_another_encoding_shows_its_odd_bytes():
    diff = HEAD + b"-cafe\n+caf\xe9\n" + HEAD.replace(b"run", b"new") + "-a\n+é\n".encode()
    lines = files.read("a.diff", diff).splitlines()
    assert (lines[4], lines[-1]) == (r"+caf\xe9", "+é")


@pytest.mark.parametrize("name", ["größe.py", "my größe.py", "a b.py"])
def test_a_quoted_path_is_the_files_name(git, name):
    found = files.read_document("a.diff", git(name, b"a\n", b'"\\303"\n'))
    assert found.title == f"Changes to {name}"
    assert added(found.text) == [(name, 1)]
    assert found.text.count("\\303") == 1  # The one that the file itself holds.


def test_a_summarys_paths_are_unquoted_and_code_that_looks_like_one_is_not():
    summary = ' "\\303\\266.bin" | Bin 0 -> 2 bytes\n a.txt => "\\303\\274\\t.txt" |   0\n'
    assert diffs.readable(summary) == " ö.bin | Bin 0 -> 2 bytes\n a.txt => ü\\t.txt |   0\n"
    assert diffs.readable(' "12" | 0\n') == ' "12" | 0\n'


@pytest.mark.parametrize("options", [[], ["--attach"]])
def test_a_patch_mail_is_decoded(git, options):
    subject = "Größe prüfen, " + "und zwar überall " * 4 + "sofort"
    mail = git("ö.py", b"a\n", b"b\n", "format-patch", "-1", "--stdout", *options, message=subject)
    found = files.read_document("0001.patch", mail)
    assert (found.title, found.kind) == (subject, "diff")
    assert "From: Zoë" in found.text and "=?UTF-8?" not in found.text and "\\303" not in found.text
    assert added(found.text) == [("ö.py", 1)]
    assert diffs.readable(found.text) == found.text


def test_a_mail_that_was_encoded_in_transit_is_a_diff():
    head = b"Subject: [PATCH v2] Fix\nContent-Transfer-Encoding: %s\n\n"
    bodies = {
        b"quoted-printable": HEAD + b"-a=3D1\n+a=3D2\n",
        b"base64": base64.encodebytes(HEAD + b"-a=1\n+a=2\n"),
    }
    for encoding, body in bodies.items():
        found = files.read_document("a.eml", head % encoding + body)
        assert (found.title, found.kind, found.text[-10:]) == ("Fix", "diff", "-a=1\n+a=2\n")


@pytest.mark.parametrize("colour", ["--no-color", "--color"])
def test_a_change_of_line_ends_can_be_seen(git, colour):
    diff = git("run.sh", b"echo a\n", b"echo a\r\n", "diff", colour, "HEAD~")
    assert files.read("a.diff", diff).endswith("-echo a\n+echo a␍\n")


@pytest.mark.parametrize(("end", "lines"), [(b"\r\n", 5), (b"\r", 5), (b"\r\n", 4)])
def test_a_diff_that_was_saved_with_other_line_ends_shows_no_change_of_them(end, lines):
    diff = HEAD + b"-a\n+b\n"
    assert files.read("a.diff", diff.replace(b"\n", end, lines)) == diff.decode()


def test_a_change_to_characters_that_do_not_print_can_be_seen():
    text = files.read("a.diff", HEAD + "-a\n+\ufeff\x1b[1ma\n".encode())
    assert text.endswith("+\\ufeff\\x1b[1ma\n")


def test_a_deleted_or_renamed_file_is_in_the_title():
    diff = (
        "diff --git a/old.py b/old.py\ndeleted file mode 100644\n--- a/old.py\n+++ /dev/null\n"
        "@@ -1 +0,0 @@\n-a\ndiff --git a/x.py b/y.py\nrename from x.py\nrename to y.py\n"
    )
    assert files.read_document("a.diff", diff.encode()).title == "Changes to old.py, y.py"


def test_a_diff_with_wrong_counts_is_still_numbered():
    diff = "--- a/x\n+++ b/x\n@@ -4,9 +4,9 @@\n a\n\n-b\n+c"
    assert diffs.numbered(diff).endswith("@@\n4  a\n5 \n-b\n6 +c")


PIECES = [*HEAD.decode().splitlines(), "+a", "-", " ", "", "\r", "\\ No", "Subject: =?x?q?=ff?="]
PIECES += [
    'diff --git "a/\\377" b/x',
    "new file mode 1",
    "@@ -0,0 +0,0 @@",
    "Binary files a differ",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("\n".join))
def test_numbering_keeps_every_line_of_any_text(text):
    text = diffs.readable(text)
    for line, shown in zip(text.split("\n"), diffs.numbered(text).split("\n"), strict=True):
        assert shown.endswith(line)
