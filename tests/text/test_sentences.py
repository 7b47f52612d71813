import pytest
from hypothesis import given
from hypothesis import strategies as st

from unswayed.text.sentences import split


@pytest.mark.parametrize(
    "sentences",
    [
        ["It costs $3.50 in v1.2.", "Why?", "Nobody knows!"],
        ["Dr. Lee vs. the U.S. Treasury, e.g. Bonds.", "See example.com, fig. 3."],
        ["Logs, traces, etc. are kept.", "Disks, RAM, etc.", "They cost more."],
        ["J. K. Smith chose plan B.", "It failed."],
        ['She said "stop."', "Then... nothing.", "lower case starts one too."],
        ["No.", "It is a wrapped\nline."],
        ["没有回滚计划。", "真的吗？", "「はい。」", "यह ठीक है।"],
    ],
)
def test_sentences_end_where_a_reader_would_stop(sentences):
    assert split(" ".join(sentences)) == sentences


def test_sentences_need_no_spaces_between_them_in_chinese():
    assert split("成本是3.5万。太高了!真的") == ["成本是3.5万。", "太高了!", "真的"]


def test_paragraphs_and_list_items_stand_alone():
    assert split("Risks\n\n1. Cost\n2. Time\n- Staff") == ["Risks", "1. Cost", "2. Time", "- Staff"]


@given(st.text(alphabet="aA1.!?。\"'\n -") | st.text())
def test_splitting_loses_nothing_but_spaces(text):
    assert "".join("".join(split(text)).split()) == "".join(text.split())
