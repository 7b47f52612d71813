import pytest

from tests.councils import scripts
from tests.councils.scripts import DISSENT, ask, asked, playing
from unswayed.councils import ballots

LABELS = {f"Answer {letter}": letter.lower() for letter in "ABCI"}


@pytest.mark.parametrize("nothing", ["无", "None identified.", "Keine."])
def test_a_ranker_that_says_no_has_no_dissent_whatever_it_writes(client, model, nothing):
    model.script = playing(ranking=lambda r: scripts.ranking(r) | {"dissent": nothing})
    assert ask(client).minority_report == []
    assert nothing not in asked(model, "synthesis")[0].text


def test_a_ranker_that_says_yes_has_a_dissent_however_short(client, model):
    model.script = playing(ranking=lambda request: scripts.ranking(request, "No."))
    assert [one.dissent for one in ask(client).minority_report] == ["No."] * 4


@pytest.mark.parametrize("form", ["{}", " answer {}.", "Réponse {}", "答案{}", "answer_{}"])
def test_a_label_is_read_by_its_letter(client, model, form):
    def ranking(request):
        reply = scripts.ranking(request)
        return reply | {"order": [form.format(label[-1]) for label in reply["order"]]}

    model.script = playing(ranking=ranking)
    council = ask(client)
    assert (council.notices, council.usage.calls, council.agreement) == ([], 9, 1)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Answer A overlooks it, and so does Answer I.", "ai"),
        ("Answers A and C are wrong.", "ac"),
        ("A and B agree.", "ab"),
        ("答案B忽略了成本。", "b"),
        ("A test is missing, I think. Answer Carefully.", ""),
    ],
)
def test_a_text_names_a_label_in_full_or_by_its_letter(text, named):
    assert "".join(ballots.named_in(text, LABELS).values()) == named


def test_the_result_explains_each_label_that_a_model_used(client, model):
    model.script = playing(
        ranking=lambda request: scripts.ranking(request, f"{DISSENT} Answer B is wrong."),
        synthesis=lambda request: "Follow Answer 2.",
    )
    council = ask(client)
    for ranking, dissent in zip(council.rankings, council.minority_report, strict=True):
        assert dissent.legend == f"Answer B is by {council.name_of(ranking.labels['Answer B'])}."
        assert ranking.legend == f"{ranking.reasons[:8]} is by {council.name_of(ranking.order[0])}."
    second = scripts.answers_in(asked(model, "synthesis")[0])["Answer 2"]
    [author] = [answer.member for answer in council.answers if answer.content == second]
    assert council.notices == [f"In the synthesis, Answer 2 is by {council.name_of(author)}."]
