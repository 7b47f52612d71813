from hypothesis import given, settings
from hypothesis import strategies as st

from unswayed.snapshots.files import Snapshot

CODE = Snapshot.of({"app.py": "a\r\nb\x0cc\nLock()\n", "lib/lock.py": "f(x.*)", "logo.png": None})
LARGE = Snapshot.of(
    {f"src/{n // 100}/{n}.py": "hit\n" * 9 for n in range(1000)}
    | {"long.py": "".join(f"line {n}\n" for n in range(1, 1001)), "min.js": f"{'x' * 9999}needle;"}
)


def test_lines_are_numbered_as_in_a_diff():
    assert CODE.read_file("b/app.py") == "app.py, lines 1 to 3 of 3:\n1 a\n2 b\x0cc\n3 Lock()"
    assert CODE.search("Lock") == "app.py:3: Lock()"
    assert "has lines 1 to 3" in CODE.read_file("./app.py", 9)


def test_a_path_cannot_leave_the_snapshot():
    for path in (__file__, "../app.py", "lib/../../app.py", "/app.py"):
        assert CODE.text(path) is None and "no such file" in CODE.read_file(path)
    assert "Did you mean lib/lock.py?" in CODE.read_file("lock.py")
    assert "has no text" in CODE.read_file("logo.png")


def test_a_search_is_literal_and_falls_back_on_any_case():
    assert CODE.search("(x.*") == "lib/lock.py:1: f(x.*)"
    assert "No file holds" in CODE.search("(a+)+$")
    assert CODE.search("LOCK").startswith("app.py:3: Lock()")
    assert LARGE.search("needle").endswith("xneedle;")


def test_what_is_cut_says_how_to_get_the_rest():
    assert LARGE.read_file("long.py").endswith("400 line 400\n[Read on with start=401.]")
    assert LARGE.read_file("long.py", 801).endswith("1000 line 1000")
    assert "1,000 files hold it" in LARGE.search("hit")
    assert "src/ (1,000 files)" in LARGE.list_files()
    assert LARGE.list_files("src/3/30") == "\n".join(f"src/3/{n}.py" for n in range(300, 310))


@settings(max_examples=40)
@given(
    st.sampled_from(["", "src", "long.py", "min.js", "hit", "x", "i"]) | st.text(),
    st.none() | st.integers(),
    st.none() | st.integers(),
    st.integers(1200, 20_000),
)
def test_any_input_gets_an_answer_within_the_limit(text, start, end, limit):
    read = LARGE.read_file(text, start, end, limit)
    for answer in (read, LARGE.search(text, limit), LARGE.list_files(text, limit)):
        assert 0 < len(answer) < limit + 200
