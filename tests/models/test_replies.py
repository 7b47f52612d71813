import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, field_validator

from tests.models.seats import OPINION, Opinion
from unswayed.models.replies import Unusable, parse, prose
from unswayed.models.thinking import ThinkingFilter

APPROVE = json.dumps(OPINION)
REJECT = json.dumps(OPINION | {"vote": "reject"})
TEMPLATE = json.dumps(OPINION | {"rationale": "...", "vote": "reject"})


def test_only_the_vote_field_counts():
    text = json.dumps(OPINION | {"rationale": 'I reject "vote": "reject" as rejected.'})
    assert parse(text, Opinion).vote == "approve"


@pytest.mark.parametrize(
    "text",
    [
        f"<think>{REJECT}</think>{APPROVE}",
        f"<THINKING>\n{REJECT}\n</THINKING>\n```json\n{APPROVE}\n```",
        f"Maybe {REJECT}\n</think>\n\n{APPROVE}",
        f"Maybe {REJECT}</think>{APPROVE}",
        f"Well.\n<think>{REJECT}</think>\n{APPROVE}",
        f"```json\n{TEMPLATE}\n```\nMine: {APPROVE}",
        f"{APPROVE}\nas in {TEMPLATE}",
        f'```\n{{"vote": "approve|reject"}}\n```\n{APPROVE}',
        f'```\n{{"vote": approve or reject}}\n```\n{APPROVE}',
        f"Here {{it}} is:\r\n{APPROVE}\r\nI hope that helps.",
        f"\ufeff{APPROVE}{APPROVE}",
    ],
)
def test_the_real_answer_is_found_among_drafts_and_templates(text):
    assert parse(text, Opinion) == Opinion(**OPINION)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I approve.",
        "null",
        f"<think>{REJECT}",
        f"<think>{REJECT}</think>",
        f"```json\n{TEMPLATE}\n```",
        f"{REJECT}\nor rather\n{APPROVE}",
        f"{REJECT}\nor rather\n{APPROVE[:-9]}",
        f'{REJECT}\nor rather\n{{"vote": "approve"}}',
        APPROVE.replace('"vote"', '"confidence": NaN, "vote"'),
        '{"a":' * 5000,
    ],
)
def test_no_vote_is_guessed(text):
    with pytest.raises(Unusable):
        parse(text, Opinion)


@pytest.mark.parametrize("frame", ["{}", "```json\n{}\n```", "<think>Hm.</think>{}"])
@pytest.mark.parametrize("said", ["It drops <think> tags.", "<think>a</think>", "A </think>{ b"])
def test_a_think_tag_that_is_talked_about_stays(frame, said):
    text = frame.format(json.dumps(OPINION | {"rationale": said}))
    assert parse(text, Opinion).rationale == said


def test_a_choice_may_come_in_any_case_and_other_text_keeps_its_own():
    concerns = [{"text": "APPROVE", "weight": "Major"}] * 2
    opinion = parse(json.dumps(OPINION | {"vote": "APPROVE", "concerns": concerns}), Opinion)
    assert opinion.vote == "approve"
    assert (opinion.concerns[0].text, opinion.concerns[0].weight) == ("APPROVE", "major")


@pytest.mark.parametrize(
    ("written", "read"),
    [("a\0b", "ab"), (r"a\u0000b", "ab"), (r"a\\u0000b", r"a\u0000b"), (r"a\ud83d", "a\ufffd")],
)
def test_what_a_database_would_refuse_is_cleaned(written, read):
    assert parse(APPROVE.replace("Backups are cheap.", written), Opinion).rationale == read


class Ranking(BaseModel):
    order: list[str]

    @field_validator("order")
    @classmethod
    def _each_once(cls, order):
        if sorted(order) != ["A", "B"]:
            raise ValueError("name each of A and B once")
        return order


@pytest.mark.parametrize("order", [["A", "A"], ["A", "C"], ["A"]])
def test_a_shapes_own_rule_is_told_to_the_model(order):
    with pytest.raises(Unusable, match=r"order: name each of A and B once\."):
        parse(json.dumps({"order": order}) + " So A, then B.", Ranking)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("<think>No.</think>\n\nYes\0 \ud83d", "Yes \ufffd"),
        ("No, wait.\n</think>\nYes.", "Yes."),
        ("Drop the `<think>` and `</think>` tags.", "Drop the `<think>` and `</think>` tags."),
        ("So:\n```\n<think>\na\n</think>\n```", "So:\n```\n<think>\na\n</think>\n```"),
    ],
)
def test_prose_loses_its_thinking_and_nothing_else(text, answer):
    assert prose(text) == answer


@pytest.mark.parametrize("text", ["", " \n\0", "<think>Hm.</think> ", "<think>Hm"])
def test_blank_prose_is_unusable(text):
    with pytest.raises(Unusable):
        prose(text)


@given(st.text().filter(lambda text: "\0" not in text), st.booleans())
def test_a_valid_reply_is_kept_as_it_stands(rationale, escaped):
    text = json.dumps(OPINION | {"rationale": rationale}, ensure_ascii=escaped)
    assert parse(text, Opinion).rationale == rationale


@given(st.lists(st.sampled_from([APPROVE, "<think>", "</think>", "```", "\n", '{"', "}", "x"])))
def test_any_reply_gives_its_answer_or_is_unusable(pieces):
    try:
        opinion = parse("".join(pieces), Opinion)
    except Unusable:
        return
    assert opinion == Opinion(**OPINION)


@given(st.sets(st.integers(1, 45)))
def test_streamed_thinking_is_held_back_however_it_is_cut(cuts):
    text = " <think>A secret.</think>\n<b>Keep</b> them all."
    edges = [0, *sorted(cuts), len(text)]
    aloud = ThinkingFilter()
    heard = [aloud.hear(text[start:end]) for start, end in pairwise(edges)]
    assert "".join(heard) == "<b>Keep</b> them all."


class Place(BaseModel):
    lines: list[int]


class Nested(BaseModel):
    texts: list[str | Place]
    place: Place
    by_name: dict[str, Place]
    maybe: list[str] | None


NESTED = {
    "texts": ['{"lines": [1]}', "[2]"],
    "place": {"lines": [3]},
    "by_name": {"a": {"lines": [4]}},
    "maybe": ["b"],
}


@pytest.mark.parametrize(
    "sent",
    [
        *({field: json.dumps(value)} for field, value in NESTED.items()),
        {"place": json.dumps({"lines": "[3]"})},
        {"by_name": {"a": ' {"lines": [4]}\n'}},
    ],
    ids=str,
)
def test_a_list_or_an_object_sent_as_a_string_is_read_and_text_stays_text(sent):
    assert parse(json.dumps(NESTED | sent), Nested).model_dump() == NESTED


@pytest.mark.parametrize("text", ["One concern.", '["cut', '{"a": 1}', '"quoted"'])
def test_a_string_that_holds_no_list_is_not_taken_for_one(text):
    with pytest.raises(Unusable):
        parse(json.dumps(NESTED | {"maybe": text}), Nested)
