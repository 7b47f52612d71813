import pytest
from hypothesis import given
from hypothesis import strategies as st

from unswayed.text.overlap import share, words


def test_the_share_is_of_the_shorter_text():
    assert share("Backups are missing.", "I think BACKUPS are missing here") == 1
    assert share("one two three four", "one two five six seven") == 0.5


@given(st.integers(10, 40), st.integers(0, 200), st.integers(0, 200))
def test_a_copied_sentence_is_found_in_any_padding(length, before, after):
    copied = " ".join(f"word{number}" for number in range(length))
    assert share(copied, "word0 " * before + copied + " more" * after) == 1


def test_a_repeated_word_counts_only_as_often_as_the_other_has_it():
    assert share("go go go go", "go home and stay there") == 0.25


def test_invisible_and_wide_characters_do_not_hide_a_copy():
    assert share("roll\u200bback isn’t ＯＫ", "rollback isn't ok") == 1


@pytest.mark.parametrize(
    ("text", "padding", "other"),
    [
        ("这个方案没有回滚计划，风险太高", "我认为", "托管数据库的成本超出了我们的预算"),
        ("ロールバックの計画がありません", "やはり", "費用が予算を超えています"),
        ("ข้อเสนอนี้ไม่มีแผนสำรอง", "ผมคิดว่า", "ค่าใช้จ่ายสูงเกินงบประมาณ"),
        ("इस योजना में जोखिम है", "मेरे विचार से ", "लागत बजट से अधिक है"),
    ],
)
def test_a_copy_is_found_in_any_script(text, padding, other):
    assert share(text, padding + text) > 0.8
    assert share(text, other) < 0.4


@given(st.text(), st.text())
def test_a_share_is_symmetric_and_a_text_holds_itself(a, b):
    assert 0 <= share(a, b) == share(b, a) <= 1
    assert share(a, a) == (1 if words(a) else 0)
