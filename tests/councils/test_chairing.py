import asyncio
import json
import threading

import pytest

from tests.councils import scripts
from tests.councils.scripts import SYNTHESIS, ask, asked, playing, settled
from tests.servers import eventually
from tests.standins.openai import Answer, Raw, Refusal
from unswayed.client import Client

MODELS = ["openai:a", "openai:b", "openai:c"]
THINKING = "Privately, I doubt the second one."


@pytest.fixture(autouse=True)
def scripted(model):
    model.script = scripts.council


def slowly(model, text, finish="stop"):
    return lambda request: Raw(model.events(Answer(text, finish), request), pause=0.03)


def heard(client, council):
    """All that was ever sent to someone who followed it live."""
    events = client.follow(council.id, council.last_event)
    return "".join(event.data.get("text", "") for event in events)


def replayed(client, council):
    return "".join(event.data.get("text", "") for event in client.follow(council.id))


def test_thinking_with_no_opening_tag_is_not_kept(client, model, cli, tmp_path):
    model.script = playing(synthesis=slowly(model, f"{THINKING}\n</think>\n\n{SYNTHESIS}"))
    council = ask(client, chair="openai:chair")
    assert council.synthesis == replayed(client, council) == SYNTHESIS
    assert cli("export", tmp_path / "org.jsonl").exit_code == 0
    assert THINKING not in (tmp_path / "org.jsonl").read_text()


def test_a_draft_that_was_stopped_is_not_kept(client, model, cli, tmp_path):
    def chunks(request):
        yield from list(model.events(Answer(THINKING), request))[:2]
        while not stopped.is_set():
            yield b": still thinking\n\n"

    stopped = threading.Event()
    model.script = playing(synthesis=lambda request: Raw(chunks(request), pause=0.01))
    council = client.start_council("Which queue?")
    draft = eventually(lambda: client.get_council(council.id).draft)
    client.cancel(council.id)
    stopped.set()
    assert replayed(client, council) == ""
    assert cli("export", tmp_path / "org.jsonl").exit_code == 0
    assert draft not in (tmp_path / "org.jsonl").read_text()


def test_a_draft_that_broke_off_is_not_replayed(client, model):
    model.script = playing(synthesis=lambda request: Answer(THINKING, None))
    assert replayed(client, ask(client)) == ""


def test_a_chair_that_once_left_out_the_opening_tag_is_held_back_in_any_process(model):
    model.script = playing(synthesis=slowly(model, f"{THINKING}\n</think>\n\n{SYNTHESIS}"))
    with Client() as client:
        first = ask(client, chair="openai:chair")
    with Client() as client:
        assert heard(client, client.start_council("Next?", chair="openai:chair")) == SYNTHESIS
        assert heard(client, client.synthesise(first.id, "decisive")) == SYNTHESIS
        model.script = scripts.council
        assert heard(client, client.synthesise(first.id, "creative")) == SYNTHESIS


def test_a_chair_is_known_by_its_answer_as_a_member(client, model):
    model.script = playing(
        answer=lambda request: f"Hm.\n</think>\n{scripts.answer(request)}",
        synthesis=slowly(model, f"{THINKING}\n</think>\n\n{SYNTHESIS}"),
    )
    assert heard(client, client.start_council("Which queue?")) == SYNTHESIS


def test_a_synthesis_that_quotes_the_closing_tag_is_whole(client, model):
    text = "Do not ship this.\n\n```\n</think>\n```\n\nIt also trips on `so.</think>{ and more`."
    model.script = playing(synthesis=slowly(model, text))
    council = client.start_council("Which queue?")
    assert heard(client, council) == client.get_council(council.id).synthesis == text


def test_the_named_chair_is_asked_again_after_a_stand_in_wrote(client, model):
    model.script = playing(synthesis=lambda r: Refusal(401) if r.model == "chair" else SYNTHESIS)
    first = ask(client, models=MODELS, chair="openai:chair")
    assert first.chair in MODELS and "The chair, openai:chair, failed" in first.notices[0]
    model.script = scripts.council
    later = ask(client, "And then?", follows=first.id)
    again = settled(client, client.synthesise(first.id, "decisive"))
    assert (later.chair, again.chair, again.notices) == ("openai:chair", "openai:chair", [])
    assert [one.chair for one in again.earlier_syntheses] == [first.chair]


def test_a_rewrite_that_fails_leaves_the_council_as_it_was_and_can_be_retried(client, model):
    first = ask(client)
    model.script = lambda request: Refusal(401)
    council = settled(client, client.synthesise(first.id, "decisive"))
    changed = {"usage", "last_event", "notices", "rewrite"}
    assert council.model_dump(exclude=changed) == first.model_dump(exclude=changed)
    assert (council.rewrite.strategy, council.rewrite.status) == ("decisive", "failed")
    assert "under Decisive" in council.notices[0] and council.rewrite.error in council.notices[0]

    model.script = playing(synthesis=lambda request: "Wait.")
    assert ask(client, "And then?", follows=first.id).strategy == "balanced"
    client.retry(first.id)
    council = settled(client, council)
    assert (council.synthesis, council.strategy, council.rewrite) == ("Wait.", "decisive", None)
    assert ([one.content for one in council.earlier_syntheses], council.notices) == (
        [SYNTHESIS],
        [],
    )


def test_the_synthesis_stands_while_it_is_rewritten_and_after_a_stop(client, model):
    async def until_stopped(request):
        while not stopped.is_set():
            await asyncio.sleep(0.01)
        return "Too late."

    first, stopped = ask(client), threading.Event()
    model.script = until_stopped
    running = client.synthesise(first.id, "decisive")
    eventually(lambda: len(asked(model, "synthesis")) == 2)
    client.cancel(first.id)
    stopped.set()
    council = client.get_council(first.id)
    assert (running.status, running.stage, running.synthesis) == ("running", "synthesis", SYNTHESIS)
    assert (council.status, council.stage, council.synthesis) == ("finished", "done", SYNTHESIS)
    assert council.rewrite.status == "cancelled"


def test_a_rewrite_that_fails_exits_1_with_the_old_synthesis(cli, model):
    id = json.loads(cli("council", "Which?", "--json").stdout)["id"]
    model.script = lambda request: Refusal(401)
    result = cli("synthesise", id, "--strategy", "decisive")
    assert result.exit_code == 1 and SYNTHESIS in result.stdout
    assert f"unswayed retry {id}" in result.stderr
    again = cli("retry", id, "--json")
    assert (again.exit_code, cli("show", id).exit_code) == (1, 0)
    assert json.loads(again.stdout)["rewrite"]["status"] == "failed"
