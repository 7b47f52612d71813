import pytest
from hypothesis import given
from hypothesis import strategies as st

from unswayed.crux import speech


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Trader: Fees rose.", "Fees rose."),
        ("Fees rose.`", "Fees rose."),
        ("Fees rose.}", "Fees rose."),
        ("It returns {}", "It returns {}"),
        ("[m4 re m2] **trader**: Fees rose.", "Fees rose."),
        ('Trader (to Risk Officer): "Fees rose."', "Fees rose."),
        ("Fees rose. Risk Officer: They fell. Trader: No.", "Fees rose."),
        ("Risk Officer: They fell.\nTrader: Fees rose.", "Fees rose."),
        ("Risk Officer: They fell.", ""),
        ("费用涨了。风险官：没有。", "费用涨了。"),
        ("Risk Officer, look: fees rose.", "Risk Officer, look: fees rose."),
        ("Ask any Trader: fees rose.", "Ask any Trader: fees rose."),
    ],
)
def test_only_the_speakers_own_words_are_kept(written, said):
    assert speech.own_words(written, "Trader", ["Risk Officer", "风险官"]) == said


def test_a_cut_falls_between_sentences():
    assert speech.cut("Dr. No paid $3.50. It rose. It fell.") == "Dr. No paid $3.50. It rose."
    assert speech.cut("涨了。跌了。平了。") == "涨了。跌了。"


@given(st.lists(st.sampled_from(["It rose.", "Why?", "so", "长" * 400, "word " * 90 + "end."])))
def test_what_is_cut_is_short_and_is_how_the_text_began(parts):
    text = " ".join(parts)
    kept = speech.cut(text)
    assert speech.is_short(kept)
    assert text.startswith(kept.removesuffix("…"))
    assert bool(kept) == bool(text)
