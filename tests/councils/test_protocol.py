import asyncio

import pytest

from tests.councils import scripts
from tests.councils.scripts import DISSENT, SYNTHESIS, answers_in, ask, asked, playing, settled
from tests.standins.openai import Answer, Raw, Refusal
from tests.standins.openrouter import OpenRouterStandIn
from unswayed.client import Client
from unswayed.errors import Conflict

MODELS = [f"openai:{name}" for name in ("a", "b", "c", "d")]
REFUSED = Refusal(401, "No such key.")


def failing(*models, script=scripts.council):
    return lambda request: REFUSED if request.model in models else script(request)


def streamed(client, id):
    """The synthesis, as someone who follows the events would put it together."""
    text = ""
    for event in client.follow(id):
        text = "" if event.name == "synthesis.started" else text + event.data.get("text", "")
    return text


def test_n_members_make_2n_plus_1_calls_in_three_waves(client, model):
    async def once_the_wave_is_whole(request):
        stage = scripts.stage(request)
        while stage != "synthesis" and len(asked(model, stage)) < 4:
            await asyncio.sleep(0.005)
        return scripts.council(request)

    model.script = once_the_wave_is_whole
    council = ask(client)
    stages = [scripts.stage(request) for request in model.requests]
    assert stages == ["answer"] * 4 + ["ranking"] * 4 + ["synthesis"]
    assert len({request.system for request in model.requests}) == 1
    assert (council.status, council.stage, council.usage.calls) == ("finished", "done", 9)
    assert (council.synthesis, council.draft, council.notices) == (SYNTHESIS, None, [])
    best_first = sorted(council.answers, key=lambda answer: answer.content)
    assert [place.member for place in council.standing] == [one.member for one in best_first]
    assert council.agreement == 1
    assert streamed(client, council.id) == SYNTHESIS


def test_the_minority_report_is_word_for_word_whatever_the_chair_writes(client, model):
    dissents = {"a": f"  {DISSENT}\n<b>Nobody.</b>", "b": None, "c": " ", "d": "No tests."}
    model.script = playing(ranking=lambda r: scripts.ranking(r, dissents[r.model]))
    report = ask(client, models=MODELS).minority_report
    assert [(one.member, one.dissent) for one in report] == [
        ("pragmatist", dissents["a"]),
        ("analyst", "No tests."),
    ]


@pytest.mark.parametrize("labels", ["AAB", "ABZ", "AB", "ABCA", ""])
def test_a_spoilt_ranking_is_asked_for_once_more_then_left_out(client, model, labels):
    def ranking(request):
        spoilt = {"order": [f"Answer {label}" for label in labels]}
        if request.model == "a":
            return scripts.ranking(request, DISSENT) | spoilt
        return scripts.ranking(request)

    model.script = scripts.council
    whole = ask(client, models=MODELS)
    model.script = playing(ranking=ranking)
    council = ask(client, models=MODELS)
    assert council.usage.calls == 10
    assert (council.rankings[0].order, council.synthesis) == ([], SYNTHESIS)
    assert council.notices[0].startswith("The ranking by Pragmatist was left out.")
    assert council.minority_report[0].dissent == DISSENT
    before, after = ({p.member: p.score for p in c.standing} for c in (whole, council))
    assert after["pragmatist"] == before["pragmatist"]


def test_when_two_members_and_the_chair_time_out_the_result_opens_with_that(model, monkeypatch):
    async def script(request):
        await asyncio.sleep(60 if request.model in "ab" else 0)
        return scripts.council(request)

    monkeypatch.setenv("UNSWAYED_MODEL_TIMEOUT", "2")
    model.script = script
    with Client() as client:
        council = ask(client, models=MODELS, chair="openai:a")
    assert [notice.split(". ")[0] for notice in council.notices] == [
        "Pragmatist (openai:a) did not answer",
        "Sceptic (openai:b) did not answer",
        "The chair, openai:a, failed, so Strategist wrote the synthesis on openai:c",
        "Only two members answered, so their answers were not ranked.",
    ]
    assert (council.synthesis, council.chair) == (SYNTHESIS, "openai:c")
    assert (council.rankings, council.standing, council.agreement) == ([], [], None)
    assert "do not speak of a favourite or a consensus" in model.requests[-1].user


def test_the_stand_in_is_the_best_ranked_member_on_another_model(client, model):
    merit = {"a": "1", "b": "4", "c": "2", "d": "3"}
    model.script = playing(
        lambda request: merit[request.model],
        synthesis=lambda request: REFUSED if request.model == "a" else SYNTHESIS,
    )
    council = ask(client, models=MODELS, chair="openai:a")
    assert [request.model for request in asked(model, "synthesis")] == ["a", "c"]
    assert council.chair == "openai:c"


def test_one_answer_is_one_opinion(client, model):
    model.script = failing("a", "b", "c")
    council = ask(client, models=MODELS)
    assert (council.status, council.synthesis, council.standing) == ("finished", None, [])
    assert "one opinion" in council.notices[-1]
    assert len(model.requests) == 4
    with pytest.raises(Conflict, match="nothing to synthesise"):
        client.synthesise(council.id, "decisive")


def test_a_blank_answer_goes_on_to_no_ranking(client, model):
    blank = Answer(None, thinking="Hmm.")
    model.script = playing(lambda r: blank if r.model == "a" else scripts.answer(r))
    council = ask(client, models=MODELS)
    assert council.answers[0].content is None
    assert [len(answers_in(request)) for request in asked(model, "ranking")] == [2, 2, 2]


def test_with_no_answer_the_council_fails_and_can_be_retried(client, model):
    model.script = lambda request: REFUSED
    council = ask(client)
    assert council.status == "failed"
    assert council.error.startswith("No member answered.")
    model.script = scripts.council
    client.retry(council.id)
    council = settled(client, council)
    assert (council.synthesis, council.notices) == (SYNTHESIS, [])


def test_half_a_synthesis_is_never_shown_as_finished(client, model):
    model.script = playing(synthesis=lambda request: Answer("Use the queue th", finish=None))
    council = ask(client)
    assert (council.status, council.synthesis, council.draft) == ("failed", None, None)
    assert len(council.standing) == 4


def test_a_second_try_voids_the_words_of_the_first(client, model):
    cut = Answer("Use the queue th", finish=None)
    model.script = playing(synthesis=lambda r: SYNTHESIS if "last try" in r.user else cut)
    council = ask(client)
    assert (council.synthesis, council.notices) == (SYNTHESIS, [])
    assert streamed(client, council.id) == SYNTHESIS


def test_a_retry_does_not_reopen_a_stage_that_has_closed(client, model):
    model.script = failing("a", script=playing(synthesis=lambda request: REFUSED))
    council = ask(client, models=MODELS)
    assert (council.status, council.stage) == ("failed", "synthesis")
    model.script = scripts.council
    model.requests.clear()
    client.retry(council.id)
    assert settled(client, council).synthesis == SYNTHESIS
    assert len(model.requests) == 1


def test_the_synthesis_reaches_the_reader_while_it_is_written(client, model):
    heard, text = [], "Sixteen letters." * 300

    def chunks(request):
        for number, chunk in enumerate(model.events(Answer(text), request)):
            while number == 2 and not heard:
                yield b": waiting for the reader\n\n"
            yield chunk

    model.script = playing(synthesis=lambda request: Raw(chunks(request)))
    id = client.start_council("Which queue?").id
    for event in client.follow(id):
        if event.name == "synthesis.delta":
            heard.append((event.data["text"], client.get_council(id)))
    first, council = heard[0]
    assert (council.draft, council.synthesis, council.stage) == (first, None, "synthesis")
    assert "".join(words for words, _ in heard) == text
    assert len(heard) < 100


def test_a_cap_on_cost_stops_the_council_and_blames_no_member(model, monkeypatch):
    with OpenRouterStandIn(scripts.council) as hosted:
        hosted.cost = 0.01
        monkeypatch.setenv("OPENROUTER_BASE_URL", hosted.url)
        monkeypatch.setenv("OPENROUTER_API_KEY", "test")
        with Client() as client:
            paid = "openrouter:openai/gpt-4o"
            council = ask(client, models=[paid] * 3, chair=paid, max_cost=0.02)
            assert (council.status, council.stage, council.notices) == ("failed", "rankings", [])
            assert "cap on cost" in council.error
            client.retry(council.id, max_cost=1)
            assert settled(client, council).usage.calls == 7


def test_the_questions_language_has_the_last_word_over_the_strategys(client, model):
    model.script = scripts.council
    ask(client, "¿Qué cola deberíamos usar?", strategy="decisive")
    assert all("same language as the question" in request.user for request in model.requests)
    last_words = model.requests[-1].user.partition("</strategy>")[2]
    assert "same language as the question" in last_words
    assert "¿Qué cola deberíamos usar?" in last_words
