"""Where a finding goes in a diff or a document."""

import re
from html import unescape

import pytest

from tests.pages.reviews import DIFF
from unswayed.pages import comparisons, diff_view, pins, prose
from unswayed.proposals.resources import Finding, Round


def finding(path=None, line=None, quote=None, **fields):
    usual = {"severity": "minor", "version": "now", "quoted": bool(quote)}
    return Finding.model_construct(path=path, line=line, quote=quote, **usual | fields)


def laid_out(text, *findings, revealed=True):
    round = Round.model_construct(description=text, version="now", revealed=revealed)
    return diff_view.layout(round, findings)


def plain(html):
    return unescape(re.sub("<[^>]*>", "", str(html)))


def cited(layout):
    return [file.rows[n].text for file in layout.files for n in sorted(file.cited)]


@pytest.mark.parametrize(
    ("one", "lines"),
    [
        (finding("shop/labels.py", 5), ['+    return name or "Guest"']),
        (
            finding("shop/labels.py", 3, "def label(order):\n name = order.name.upper()"),
            [" def label(order):", "+    name = order.name.upper()"],
        ),
        (
            finding("shop/refund.py", 15, "if amount > order.paid - order.refunded", removed=True),
            ["-    if amount > order.paid - order.refunded:"],
        ),
        (finding("shop/labels.py", 3, "made\nup", quoted=False), [" def label(order):"]),
    ],
)
def test_a_finding_follows_the_lines_that_it_cites(one, lines):
    layout = laid_out(DIFF, one)
    [before] = [html for file in layout.files for html, beside in file.stretches() if beside]
    assert cited(layout) == lines and plain(before).endswith(f"{lines[-1]}\n")


def test_a_finding_with_no_line_on_show_stays_with_its_file_or_after_them_all():
    far, whole = finding("shop/labels.py", 90), finding("shop/labels.py")
    earlier, other = finding("shop/labels.py", 4, version="earlier"), finding("api.py", 4)
    layout = laid_out(DIFF, far, whole, earlier, other, finding())
    assert [file.apart for file in layout.files] == [[], [], [far, whole, earlier], []]
    assert (layout.elsewhere, cited(layout)) == ([other], [])


def test_a_quoted_line_of_an_earlier_text_is_trusted_only_after_the_reveal():
    carried = finding("shop/labels.py", 3, "def label", version="earlier")
    assert cited(laid_out(DIFF, carried)) and not cited(laid_out(DIFF, carried, revealed=False))


def test_only_what_a_files_heading_repeats_is_left_out():
    text = (
        "diff --git a/run.sh b/run.sh\nold mode 100644\nnew mode 100755\n"
        "diff --git a/old.py b/new.py\nsimilarity index 100%\n"
        "rename from old.py\nrename to new.py\n"
        "diff --git a/gone.py b/gone.py\ndeleted file mode 100644\nindex 1111111..0000000\n"
        "--- a/gone.py\n+++ /dev/null\n@@ -1,2 +0,0 @@\n--- a/gone.py\n-x\u202e\n"
        "\\ No newline at end of file\n-- \n2.43.0\n"
    )
    files = laid_out(text).files
    assert [file.path for file in files] == ["run.sh", "new.py", "gone.py", None]
    shown = "".join(plain(html) for file in files for html, _ in file.stretches()).splitlines()
    left_out = text.replace("\u202e", "\\u202e").splitlines()
    for line in shown:
        left_out.remove(line)
    assert sorted(line[:5] for line in left_out) == ["--- a", "diff ", "diff ", "index"]


def test_hunks_that_name_no_file_keep_their_colours():
    assert re.findall("<(ins|del)", prose.document("@@ -1 +1 @@\n-a\n+b\n", "diff")) == [
        "del",
        "ins",
    ]


def test_a_vast_diff_shows_each_line_and_finding_once_and_folds_files_that_have_none():
    one = "--- a/{0}.py\n+++ b/{0}.py\n@@ -0,0 +1,100 @@\n" + "+x = compute(1234)\n" * 100
    findings = [finding(f"{n % 10 + 90}.py", n // 2 + 1) for n in range(200)]
    files = laid_out("".join(map(one.format, range(103))), *findings).files
    stretches = [stretch for file in files for stretch in file.stretches()]
    assert sum(html.count("<ins") for html, _ in stretches) == 10_300
    assert sum(len(beside) for _, beside in stretches) == 200
    assert [n for n, file in enumerate(files) if file.is_open] == [*range(15), *range(90, 100)]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('[a](/b "c&#10;&#10;Keep them in Redis")\n\n- Keep **them** in [Redis](/r).', "markdown"),
        ("First <b>.\n\nKeep them\nin Redis.", "plain"),
    ],
)
def test_a_finding_is_pinned_to_the_passage_that_it_quotes(text, kind):
    there = finding(quote="keep them in [Redis](/r) … for a day")
    absent, invented = finding(quote="In an attached file"), finding(quote="Keep", quoted=False)
    document = prose.document(text, kind)
    (nothing, before), (pinned, after) = pins.pinned(document, [absent, there, invented]).pieces
    assert (nothing, pinned, before + after) == ([], [there], document)
    assert plain(after).split()[:4] == ["Keep", "them", "in", "Redis."]


def test_the_short_list_never_folds_a_blocker_away():
    blockers, minor = [finding(severity="blocker")] * 9, [finding()] * 9
    assert comparisons.short_list(blockers + minor) == (blockers, minor)
    assert len(comparisons.short_list(minor)[0]) == 6
