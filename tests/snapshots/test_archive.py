import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unswayed.errors import Invalid, TooLarge
from unswayed.snapshots import archive
from unswayed.snapshots.archive import zstd

WHOLE = zstd.compress(b"1 a\nx")
TEXTS = st.none() | st.binary().map(lambda data: data.replace(b"\0", b""))


@settings(max_examples=40)
@given(st.dictionaries(st.text("ab é-1", min_size=1), TEXTS))
def test_what_is_packed_is_taken_and_comes_back(files):
    packed = archive.pack(files.items())
    assert archive.checked(packed.data) == packed and archive.unpack(packed.data) == files


@pytest.mark.parametrize(
    "path",
    ["../a", "a/../../b", "/a", "a//b", "a/", ".", "..\\a", "\\a", "C:a", "a/.GIT/config", "a\rb"],
)
def test_a_path_that_could_leave_a_folder_is_refused(path):
    with pytest.raises(Invalid, match="not a safe one"):
        archive.checked(zstd.compress(f"- {path}\n".encode()))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "damaged"),
        (b"plain text", "damaged"),
        (WHOLE[:-1], "damaged"),
        (WHOLE + WHOLE, "damaged"),
        (zstd.compress(b"9 a\nx"), "damaged"),
        (zstd.compress(b"- \xff\n"), "damaged"),
        (zstd.compress(b"x" * 99_999), "damaged"),
        (zstd.compress(b"1 a\n\0"), "binary"),
        (zstd.compress(b"- a\n- a\n"), "twice"),
        (zstd.compress(b"- a/b\n- a.py\n- a\n"), "as a file and a folder"),
    ],
)
def test_an_archive_that_no_client_makes_is_refused(data, cause):
    with pytest.raises(Invalid, match=cause):
        archive.checked(data)


@pytest.mark.parametrize(
    ("limit", "value"),
    [("MAX_FILES", 9), ("MAX_FILE", 99), ("MAX_UNPACKED", 999), ("MAX_PACKED", 9)],
)
def test_each_limit_holds_against_a_small_upload(monkeypatch, limit, value):
    data = archive.pack((f"{n}", b"x" * 100) for n in range(10)).data
    monkeypatch.setattr(archive, limit, value)
    with pytest.raises(TooLarge, match="at most"):
        archive.checked(data)
