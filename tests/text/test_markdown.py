import pytest

from unswayed.text import files

DATA = "data:image/png;base64," + "iVBORw0K" * 200_000
DIFF = "--- a/README.md\n+++ b/README.md\n@@ -1,2 +1,2 @@\n ```\n-a\n+b\n"


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        (f"See ![][image1].\n\n[image1]: <{DATA}>", "See [picture].\n"),
        (f'See ![The plan]({DATA} "t") and ![x](x.png)', "See [picture: The plan] and ![x](x.png)"),
        (f'<img width="9" src="{DATA.replace("png", "svg+xml")}">\n\nA', "[picture]\n\nA"),
        (f"```\n![]({DATA[:40]})\n```", f"```\n![]({DATA[:40]})\n```"),
    ],
    ids=["reference", "inline", "tag", "code"],
)
def test_an_embedded_picture_becomes_a_word(text, seen):
    assert files.read("a.md", text.encode()) == seen


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('---\ntitle: "Backups: a plan"\n---\n# Summary', "Backups: a plan"),
        ("---\ntitle: >\n  Backups\n  at night\n---\nText", "Backups at night"),
        ("---\ntitle: Backups: a plan\n---\nText", "Backups: a plan"),
        ("---\n# a comment\nauthor: Ops\n---\n# Backups", "Backups"),
        ('+++\ntitle = "Backups"\n+++\nText', "Backups"),
        ("# **Backups** &amp; [`pg_dump`](x.md) \\#2 ##", "Backups & pg_dump #2"),
        ("```sh\n# install it\n```\n\n# Backups", "Backups"),
        ("<!--\n# Template\n-->\n![logo](a.png)\n\n## Backups", "Backups"),
        ("=======\nBackups\n=======\n\nText", "Backups"),
        ("We should back up.\n\n## Risks", "a.md"),
    ],
)
def test_the_title_is_what_a_reader_would_name(text, title):
    assert files.read_document("docs/a.md", text.encode()).title == title


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.md", "3*4", "markdown"),
        ("a.txt", "3*4", "plain"),
        (files.STDIN, "3*4", "markdown"),
        (files.STDIN, DIFF, "diff"),
        ("a.txt", f"Please look.\n\n{DIFF}", "diff"),
        ("a.md", DIFF, "diff"),
        (files.STDIN, f"# Plan\n\n````diff\n{DIFF}````", "markdown"),
    ],
)
def test_reading_gives_the_kind(name, text, kind):
    assert files.read_document(name, text.encode()).kind == kind
