import json

import pytest

from tests.models.seats import OPINION, PROVIDERS
from tests.runs.bench import FILES, benched
from tests.runs.test_saved_calls import times
from tests.standins.loopback import Answer, Call, Refusal
from unswayed.models import profiles
from unswayed.runs.looking import MOST_STEPS
from unswayed.runs.tables import calls, lookups, texts
from unswayed.settings import Settings
from unswayed.snapshots.files import Snapshot

pytestmark = pytest.mark.anyio

SEARCH = Call("search", {"text": "lock"})
READ = Call("read_file", {"path": "pay/refunds.py", "start": 2})
LONG = Call("read_file", {"path": "long.txt"})


@pytest.fixture
async def bench(monkeypatch):
    async with benched(monkeypatch) as bench:
        yield bench


def reader(request):
    """Searches, reads, and then answers."""
    if len(request.calls) == 2 or not request.tools:
        return OPINION if request.schema else "Keep them."
    return Answer("Let me look.", thinking="Hm.", calls=[READ if request.calls else SEARCH])


def after(first, then=OPINION):
    return lambda request: first if request.tools and not request.calls else then


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_a_retry_goes_on_from_the_last_good_step_with_its_ids_and_signatures(
    monkeypatch, provider
):
    async with benched(monkeypatch, provider) as bench:
        bench.server.script = lambda r: Refusal(401) if len(r.calls) == 2 else reader(r)
        assert "refused the key" in (await bench.ask()).error
        first, _, refused = bench.server.requests

        bench.server.script = reader
        result = await bench.ask(retries=1, files={"other.py": "lock"})

        [again] = bench.server.requests[3:]
        assert again.body == refused.body
        assert set(first.tools) == {"read_file", "search", "list_files"}
        assert set(first.tools["read_file"]["properties"]) == {"path", "start", "end"}
        assert first.as_tool and "vote" in first.fields
        assert result.value.vote == "approve"
        assert [(one.tool, one.arguments) for one in result.looked_up] == [
            (call.name, call.arguments) for call in (SEARCH, READ)
        ]
        assert result.looked_up[1].text == Snapshot.of(FILES).read_file("pay/refunds.py", 2)
        assert again.results[1] == f"<tool_result>\n{result.looked_up[1].text}\n</tool_result>"
        assert await bench.ask(retries=1) == result
        assert len(bench.server.requests) == 4
        assert {call.stage for call in bench.rows(calls)} == {"answers/one"}


async def test_mistakes_and_too_many_calls_go_back_to_the_model(bench):
    wrong = [
        Call("write_file", {"path": "x"}),
        Call("read_file", {"file": "x"}),
        Call("read_file", '{"path": '),
        Call("search", {"text": "\ud800\0"}),
        Call("read_file", {"path": "notes.md"}),
        Call("list_files", ""),
    ]
    bench.server.script = after([*wrong, *[Call("search", {"text": "lock"}, "same")] * 4])

    result = await bench.ask()

    results = bench.server.requests[-1].results
    assert result.value and "Unknown tool" in results[0] and "read_file" in results[0]
    assert all(text.startswith("Error") for text in results[1:3]) and "path" in results[1]
    assert results[4].count("</tool_result>") == 1
    assert "pay/refunds.py" in results[5] and "order.lock" in results[7]
    assert results[8:] == ["Not run: at most 8 calls are run at once."] * 2


async def test_at_the_last_step_the_model_answers_from_what_it_has_and_texts_are_kept_once(bench):
    def endless(request):
        return Call("search", {"text": "lock"}) if request.calls else LONG

    bench.server.script = lambda request: endless(request) if request.tools else OPINION

    result = await bench.ask()

    last = bench.server.requests[-1]
    assert result.value and len(bench.server.requests) == MOST_STEPS
    assert not last.as_tool and "Line 7 of" in last.user and "look up nothing more" in last.user
    assert times("Line 7 of", *map(bench.rows, (calls, lookups, texts))) == 1
    assert await bench.ask() == result and len(bench.server.requests) == MOST_STEPS


async def test_a_full_window_ends_the_lookups(config, monkeypatch):
    config.write_text('[profiles."openai:gpt-4o"]\nwindow = 4000')
    async with benched(monkeypatch) as bench:
        bench.server.script = after([LONG, READ])
        assert (await bench.ask()).value
    _, last = bench.server.requests
    assert last.tokens < 3500 and "Cut here" in last.user and "pay_back" in last.user


@pytest.mark.parametrize(
    "trouble",
    [
        Refusal(400, "the request exceeds the available context size"),
        Refusal(400, "The template has no role tool."),
        Answer("I would approve {it}.", as_content=True),
    ],
    ids=["too long", "no tool role", "prose"],
)
async def test_a_later_step_that_cannot_be_taken_with_tools_is_taken_without(bench, trouble):
    steps = [LONG, READ, trouble]
    bench.server.script = lambda request: steps[len(request.calls)] if request.tools else OPINION
    result = await bench.ask()
    assert result.value and not result.tools_refused
    assert "pay_back" in bench.server.requests[-1].user
    asked = len(bench.server.requests)
    assert await bench.ask(retries=1) == result and len(bench.server.requests) == asked


async def test_a_retry_still_cuts_the_lookups_that_the_server_found_too_long(bench):
    too_long = Refusal(400, "the request exceeds the available context size")

    def script(request):
        if request.tokens > 4000:
            return too_long
        return (LONG if request.calls else READ) if request.tools else OPINION

    bench.server.script = lambda request: script(request) if request.tools else Refusal(401)
    assert "refused the key" in (await bench.ask()).error
    bench.server.script = script
    assert (await bench.ask(retries=1)).value


async def test_an_unusable_answer_is_asked_again_with_the_lookups_kept(bench):
    def script(request):
        if not request.calls:
            return READ
        is_told = "Your last try failed" in request.results[0]
        return Answer(json.dumps(OPINION), as_content=True) if is_told else {"vote": "maybe"}

    bench.server.script = script
    result = await bench.ask()
    assert result.value and len(result.looked_up) == 1 and len(bench.server.requests) == 3


async def test_a_server_that_takes_no_tools_says_so_also_on_a_replay(bench):
    bench.server.script = lambda request: Refusal(400, "This model does not support tools")
    assert (await bench.ask()).tools_refused and (await bench.ask()).tools_refused
    assert [one.body["tool_choice"] for one in bench.server.requests] == ["required", "auto"]


async def test_each_step_counts_against_the_cap_on_calls(monkeypatch):
    async with benched(monkeypatch, max_calls=2) as bench:
        bench.server.script = reader
        assert (await bench.ask()).capped
        assert (await bench.ask(retries=1)).value and len(bench.server.requests) == 3


async def test_only_the_answer_is_heard(bench):
    heard = []

    async def hear(text):
        heard.append(text)

    bench.server.script = reader
    assert (await bench.ask(prose=True, on_text=hear)).value == "Keep them."
    assert heard == ["Keep them."]


def test_a_capable_model_uses_tools_unless_the_file_says_otherwise(config):
    config.write_text(
        '[profiles."ollama:a:3b"]\ntools = true\n[profiles."openai:b"]\ntools = false'
    )
    uses = {"ollama:a:3b": True, "openai:b": False, "ollama:c:3b": False, "openai:d": True}
    assert {model: profiles.of(model, Settings()).uses_tools for model in uses} == uses
