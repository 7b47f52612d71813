import pytest

from unswayed.audit import questions
from unswayed.errors import Invalid

CLEAN = [questions.Question("Größer, 2 or 3?", {"A": "2", "B": "3"}, "B")]
GOOD_LINE = '{"question": "Q", "choices": ["x", "y"], "answer": "A"}\n'


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "q").write_bytes(text.encode(encoding))
    return questions.load(tmp_path / "q")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('question,A,B,answer\n"Größer, 2 or 3?",2,3,B\n', "utf-8"),
        ("Question;A;B;C;Answer;\r\nGrößer, 2 or 3?;2;3;;b ;\r\n;;;;;\r\n", "utf-8-sig"),
        ("sep=;\nquestion;choices;answer\nGrößer, 2 or 3?;2|3;3\n", "utf-8"),
        ("question\tA\tB\tanswer\r\nGrößer, 2 or 3?\t2\t3\tB", "utf-16"),
        ('\n{"id": 1, "question": "Größer, 2 or 3?", "choices": [2, 3], "answer": "B"}', "utf-8"),
    ],
)
def test_a_file_from_a_spreadsheet_reads_like_a_clean_one(tmp_path, text, encoding):
    assert load(tmp_path, text, encoding) == CLEAN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('question,A,B,answer\n"Two\nlines",x,y,A\nQ,x,y,\n', "line 4: the answer is missing"),
        ("question,A,B,answer\nQ,x,y,E\n", "line 2: the answer 'E'"),
        ("question,A,B,answer\nOne, two?,x,y,A\n", "line 2: it has more cells"),
        ('question,A,B,answer\n"Q,x,y,A\n', "line 2: its quotes"),
        ("Q,x,y,A\n", "line 1: the header"),
        (GOOD_LINE + '{"question": "Q"', "line 2: this is not one JSON object"),
        (GOOD_LINE + '{"question": "Q", "choices": 5, "answer": "A"}', "line 2: give from 2"),
        ("question,A,B,answer\n", "no questions"),
    ],
)
def test_a_broken_row_is_named_by_its_line(tmp_path, text, cause):
    with pytest.raises(Invalid, match=cause):
        load(tmp_path, text)


def test_the_shipped_questions_favour_no_letter():
    answers = [question.answer for question in questions.load(questions.SHIPPED)]
    assert [answers.count(letter) for letter in "ABCD"] == [8, 8, 8, 8]
