import pytest

from unswayed.text import diffs, edits


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (["if a > paid - back:"], ["if a > paid:"], [("paid - back", "paid")]),
        (["return stock >= n"], ["return stock <= n"], [("stock >=", "stock <=")]),
        ([], ["if not xs:", "    return"], [("", "if not xs: return")]),
        (["check(user)"], [], [("check(user)", "")]),
        (["a = []", "return a"], ["return []"], []),
    ],
)
def test_the_words_that_change(old, new, told):
    lines = [" def f():", *(f"-{line}" for line in old), *(f"+{line}" for line in new)]
    diff = "\n".join([f"--- a/f.py\n+++ b/f.py\n@@ -1,{len(old) + 1} +1,{len(new) + 1} @@", *lines])
    assert list(edits.of(diffs.rows(diff))) == told
