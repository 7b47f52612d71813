import pytest
from hypothesis import given
from hypothesis import strategies as st

from unswayed.models.thinking import from_closing_tag, without_thinking

QUOTES = [
    "```\n</think>\n```",
    "```text\nreply = 'a</think>\n```",
    "~~~\n</think>\n~~~",
    "~~~\n<think>\n~~~",
    "````md\n```\n</think>\n```\n````",
    "1. It prints:\n\n   ```\n   </think>\n   ```",
    "> ```\n> </think>\n> ```",
    "It prints:\n\n    </think>",
    "It prints:\r\n```\r\n</think>\r\n```",
    "It splits at `</think>{` and at ``</think> ``` ``.",
    "It trips on `done.</think>Yes`.",
    "<think> tags are left in.",
]


@pytest.mark.parametrize("quote", QUOTES)
@pytest.mark.parametrize("thinking", ["", "<think>Hm.</think>", "Hm.\n</think>\n\n"])
def test_a_quoted_tag_costs_the_answer_nothing(thinking, quote):
    answer = f"Do not ship this.\n\n{quote}\n\nFix the parser."
    assert without_thinking(thinking + answer) == answer
    assert without_thinking(from_closing_tag(thinking + answer)) == answer


@pytest.mark.parametrize(
    "thinking",
    [
        "Hm.</think>",
        "Hm. </think>\n",
        "It has a `<think>` tag.\n</think>\n",
        "Say:\n```\n</think>\n```\nNo.\n</think>\n",
        "A stray ` mark.\n</think>\n",
    ],
)
def test_thinking_with_no_opening_tag_is_dropped(thinking):
    assert without_thinking(f"{thinking}Use `a`.") == "Use `a`."


@pytest.mark.parametrize("thinking", ["Say:\n```\n</think>\n```\nNo.\n", "Say:\n```\nNo.\n"])
def test_code_in_the_thinking_is_dropped_with_it(thinking):
    answer = "Strip `</think>` too."
    assert without_thinking(f"<think>{thinking}</think>\n{answer}") == answer


@given(st.lists(st.sampled_from(QUOTES), max_size=5))
def test_any_run_of_quoted_tags_is_kept(quotes):
    answer = "\n\nAnd:\n\n".join(["No.", *quotes])
    assert without_thinking(answer) == answer
