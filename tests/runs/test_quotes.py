import pytest
from hypothesis import given
from hypothesis import strategies as st

from unswayed.runs.quotes import Sources
from unswayed.runs.resources import Citation
from unswayed.snapshots.files import Snapshot

DIFF = """\
--- a/shop/refund.py
+++ b/shop/refund.py
@@ -2,3 +2,3 @@
 def refund(order, amount):
-    if amount > order.paid - order.refunded:
+    if amount > order.paid:
         raise TooMuch
"""
FILES = {
    "shop/refund.py": "import os\ndef refund(order, amount):\n    if amount > order.paid:\n"
    "        raise TooMuch\n" + "\n" * 50 + "LIMIT = 10\n",
    "shop/api.py": "with lock:\r\n    refund(order, 5)\r\n",
}
CHANGE = Sources(DIFF, True, Snapshot.of(FILES))


def checked(sources, path, line, quote):
    found = sources.check(Citation(path=path, line=line, quote=quote))
    return found.path, found.line, found.quoted


@pytest.mark.parametrize("sources", [CHANGE, Sources(DIFF, True)])
@pytest.mark.parametrize(
    ("path", "line", "quote"),
    [
        ("shop/refund.py", 3, "if amount > order.paid:"),
        ("shop/refund.py", 6, "if amount>order.paid:"),
        ("b/shop/refund.py", 3, "3 +    if amount > order.paid:\n4          raise TooMuch"),
        ("refund.py", None, "`if amount > order.paid:`"),
        (None, None, "if amount … raise TooMuch"),
    ],
)
def test_a_quote_is_found_and_its_place_corrected(sources, path, line, quote):
    assert checked(sources, path, line, quote) == ("shop/refund.py", 3, True)


@pytest.mark.parametrize(
    ("path", "line", "quote"),
    [
        ("shop/refund.py", 3, "order.paid = 0"),
        ("shop/refund.py", 3, "LIMIT = 10"),
        ("shop/api.py", 3, "raise TooMuch"),
        ("shop/gone.py", 3, "raise TooMuch"),
        ("shop/refund.py", 3, ":"),
        ("shop/refund.py", 3, "..."),
        ("shop/refund.py", 3, "raise TooMuch … if amount"),
    ],
)
def test_a_quote_that_does_not_stand_there_is_marked(path, line, quote):
    assert checked(CHANGE, path, line, quote) == (path, line, False)


def test_removed_lines_and_files_outside_the_diff_can_be_quoted():
    gone = CHANGE.check(
        Citation(path="shop/refund.py", line=3, quote="order.paid - order.refunded")
    )
    assert (gone.quoted, gone.removed, gone.line) == (True, True, 3)
    assert checked(CHANGE, "shop/api.py", 2, "with lock:\n    refund(order, 5)") == (
        "shop/api.py",
        1,
        True,
    )


def test_a_document_is_quoted_as_it_reads_and_so_is_what_a_tool_returned():
    sources = Sources("We **never** drop\n“old” rows.", False, looked_up=["Retention is 7 years."])
    assert sources.check(Citation(quote='we never drop "old" rows')).quoted
    assert sources.check(Citation(quote="Retention is 7 years")).quoted
    assert not sources.check(Citation(quote="We drop old rows")).quoted


@given(st.lists(st.text("ab (-+1\t", max_size=8), min_size=1, max_size=12), st.data())
def test_every_line_of_a_file_can_be_quoted_at_its_own_place(lines, data):
    number = data.draw(st.integers(1, len(lines)))
    sources = Sources("", True, Snapshot.of({"f": "\n".join(lines)}))
    if lines[number - 1].strip():
        path, line, quoted = checked(sources, "f", number, lines[number - 1])
        assert (path, line, quoted) == ("f", number, True)
