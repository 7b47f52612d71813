import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import httpx2
import openai
import pytest

from tests.councils import scripts
from tests.councils.scripts import DISSENT, SYNTHESIS, asked
from tests.servers import eventually
from tests.standins.openai import Answer, Raw, Refusal
from unswayed.api import openai_replies
from unswayed.api.openai_answers import STARTS_AGAIN, NoAnswer, TaskAnswer
from unswayed.api.openai_requests import ChatRequest
from unswayed.api.openai_retries import Attempt

QUESTION = [{"role": "user", "content": "Which queue should we use?"}]
CHAT = {"model": "council", "messages": QUESTION}
PATH = "/v1/chat/completions"
TOOL = {"type": "function", "function": {"name": "f"}}
MAY_USE = {"mode": "auto", "tools": [TOOL]}


@pytest.fixture
def sdk(org, model):
    model.script = scripts.playing(ranking=lambda request: scripts.ranking(request, DISSENT))
    http = httpx2.Client(verify=False)
    with openai.OpenAI(
        base_url=f"{org.server.url}/v1", api_key=org.admin.key, http_client=http
    ) as sdk:
        yield sdk


@pytest.fixture
def hold(sdk, model):
    """The model says nothing until this is called."""
    script, released = model.script, []

    async def held(request):
        while not released:
            await asyncio.sleep(0.02)
        return released[0](request)

    model.script = held
    yield lambda then=script: released.append(then)
    released.append(script)


def councils(org):
    return org.admin.ok("GET", "/api/councils")


def streamed(sdk, **chat):
    chunks = sdk.chat.completions.create(**CHAT | chat, stream=True)
    return "".join(chunk.choices[0].delta.content or "" for chunk in chunks)


def test_models_are_the_council_and_its_packs(sdk):
    assert {"council", "council/review"} <= {model.id for model in sdk.models.list()}
    assert sdk.models.retrieve("council/review").id == "council/review"


def test_answer_has_the_synthesis_the_dissent_and_the_whole_usage(sdk, org):
    reply = sdk.chat.completions.create(**CHAT, temperature=0.2, max_tokens=5, n=1, tools=[])

    [council] = councils(org)
    content = reply.choices[0].message.content
    assert content.startswith(SYNTHESIS) and DISSENT in content and "Standing" in content
    assert reply.id == f"chatcmpl-{council['id']}" and reply.choices[0].finish_reason == "stop"
    assert reply.usage.prompt_tokens == council["usage"]["input_tokens"] > 0


def test_answer_says_whose_answer_a_dissent_names(sdk, model):
    model.script = scripts.playing(ranking=lambda r: scripts.ranking(r, "Answer B errs."))

    content = sdk.chat.completions.create(**CHAT).choices[0].message.content

    assert content.count("Answer B errs.\n  (Answer B is by ") == 4


def test_stream_gives_the_same_text_and_its_usage(sdk):
    options = {"stream": True, "stream_options": {"include_usage": True}}
    *chunks, last = sdk.chat.completions.create(**CHAT, **options)

    text = "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
    assert text == sdk.chat.completions.create(**CHAT).choices[0].message.content
    assert chunks[-1].choices[0].finish_reason == "stop" and last.usage.total_tokens


def test_earlier_turns_reach_the_members_of_the_pack(sdk, model):
    messages = [
        {"role": "developer", "content": "We are a team of three."},
        {"role": "user", "content": [{"type": "text", "text": "We have PostgreSQL."}]},
        {"role": "assistant", "content": "Noted, thank you."},
        *QUESTION,
    ]
    sdk.chat.completions.create(model="council/review", messages=messages)

    assert len(asked(model, "answer")) == 3
    said = ("team of three", "We have PostgreSQL.", "Noted, thank you.")
    assert all(words in asked(model, "answer")[0].text for words in said)


@pytest.mark.parametrize("stream", [False, True])
def test_answer_opens_with_who_failed(sdk, model, stream):
    def answer(request):
        return Refusal(401) if "Sceptic" in request.user else scripts.answer(request)

    model.script = scripts.playing(answer=answer)

    text = (
        streamed(sdk) if stream else sdk.chat.completions.create(**CHAT).choices[0].message.content
    )

    assert text.startswith("> Sceptic") and "did not answer" in text.partition(SYNTHESIS)[0]


def test_stream_disowns_a_synthesis_that_broke_off(sdk, model):
    def synthesis(request):
        if len(asked(model, "synthesis")) > 1:
            return SYNTHESIS
        return Raw(model.events(Answer("Half a thought, which never", None), request), pause=0.15)

    model.script = scripts.playing(synthesis=synthesis)

    broken, whole = streamed(sdk).split(STARTS_AGAIN)

    assert broken.startswith("Half a") and whole.startswith(SYNTHESIS)


@pytest.mark.parametrize(
    "offer",
    [
        {"tools": [TOOL]},
        {"tools": [TOOL], "tool_choice": "none"},
        {"tools": [TOOL], "tool_choice": {"type": "auto"}},
        {"tools": [TOOL], "tool_choice": "auto", "parallel_tool_calls": True},
        {"tools": [TOOL], "tool_choice": {"type": "allowed_tools", "allowed_tools": MAY_USE}},
        {"functions": [TOOL["function"]]},
    ],
)
def test_tools_that_are_merely_offered_go_unused(sdk, offer):
    assert streamed(sdk, **offer).startswith(SYNTHESIS)


def test_what_a_tool_gave_earlier_in_the_chat_reaches_the_members(sdk, model):
    call = {"id": "1", "type": "function", "function": {"name": "load", "arguments": "{}"}}
    earlier = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "300 jobs a second"},
    ]
    assert streamed(sdk, messages=[*earlier, *QUESTION]).startswith(SYNTHESIS)
    assert all(part in asked(model, "answer")[0].text for part in ("load", "300 jobs a second"))


def test_a_strategy_in_the_body_wins_over_the_packs(sdk, org):
    for strategy in ("decisive", "risk_averse", ""):
        streamed(sdk, model="council/council", extra_body={"strategy": strategy})
    assert [one["strategy"] for one in councils(org)] == ["balanced", "risk_averse", "decisive"]


IMAGE = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}]


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ({"tools": [TOOL], "tool_choice": "required"}, "tool_choice"),
        ({"tools": [TOOL], "tool_choice": TOOL}, "tool_choice"),
        ({"functions": [{"name": "f"}], "function_call": {"name": "f"}}, "function_call"),
        ({"extra_body": {"strategy": "bold"}}, "no strategy 'bold'"),
        ({"extra_body": {"strategy": 4}}, "strategy"),
        ({"response_format": {"type": "json_object"}}, "response_format"),
        ({"n": 2}, "`n`"),
        ({"messages": IMAGE}, "image_url"),
        ({"messages": [{"role": "critic", "content": "4"}, *QUESTION]}, "critic"),
        ({"messages": [*QUESTION, {"role": "assistant", "content": "Use"}]}, "last"),
        ({"messages": [{"role": "user", "content": " "}]}, "empty"),
        ({"messages": "Hello"}, "messages"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(sdk, org, change, name):
    with pytest.raises(openai.BadRequestError) as refused:
        sdk.chat.completions.create(**CHAT | change)

    assert name in refused.value.body["message"] and refused.value.param
    assert not councils(org)


def test_every_refusal_has_openais_shape(sdk, org):
    with pytest.raises(openai.NotFoundError, match="council/PACK") as absent:
        sdk.chat.completions.create(**CHAT | {"model": "council/absent"})
    with pytest.raises(openai.AuthenticationError) as keyless:
        sdk.with_options(api_key="wrong").models.list()

    assert (absent.value.code, keyless.value.code) == ("model_not_found", "invalid_api_key")
    assert "2 MB" in org.admin.post(PATH, content=b" " * 2**22).json()["error"]["message"]
    assert org.add("Guest", role="viewer").post(PATH, json=CHAT).json()["error"]["type"] == (
        "permission_error"
    )


def test_failed_council_is_an_error_and_is_not_paid_for_again(sdk, org, model):
    model.script = scripts.playing(synthesis=lambda request: Refusal(401))
    with pytest.raises(openai.InternalServerError, match="gave no answer"):
        sdk.chat.completions.create(**CHAT)
    with pytest.raises(openai.APIError, match="gave no answer"):
        streamed(sdk)

    model.script = scripts.council

    assert streamed(sdk).startswith(SYNTHESIS)
    assert len(councils(org)) == 1 and len(asked(model, "answer")) == 4


@pytest.mark.anyio
@pytest.mark.parametrize("stream", [False, True])
async def test_a_failure_is_stored_before_its_client_hears_of_it_and_asks_again(stream):
    happened = []

    class Failing(TaskAnswer):
        def __init__(self):
            self.id, self.created_at = "failing", datetime.now(UTC)

        async def whole(self):
            raise NoAnswer("No luck.")

        def mark_unanswered(self):
            happened.append("stored")

    async def send(message):
        if b"No luck." in message.get("body", b""):
            happened.append("heard")

    response = openai_replies.ChatResponse(ChatRequest(**CHAT, stream=stream), Failing(), 60)
    await response({}, asyncio.Event().wait, send)

    assert happened == ["stored", "heard"]


def test_automatic_retry_joins_the_first_council(sdk, org, model, hold):
    attempts = []
    sdk._client.event_hooks["request"] = [
        lambda _: attempts.append(1) or len(attempts) < 2 or hold()
    ]

    reply = sdk.with_options(timeout=1, max_retries=8).chat.completions.create(**CHAT)

    assert len(attempts) > 1 and SYNTHESIS in reply.choices[0].message.content
    assert len(councils(org)) == 1 and len(asked(model, "answer")) == 4


def test_any_client_that_hung_up_gets_its_answer_once(org, hold):
    with pytest.raises(httpx2.ReadTimeout):
        org.admin.post(PATH, json=CHAT, timeout=0.5)
    hold()
    first = eventually(lambda: councils(org))[0]["id"]
    org.admin.settled(first)

    again, anew = (org.admin.post(PATH, json=CHAT).json()["id"] for _ in range(2))

    assert again == f"chatcmpl-{first}" != anew


def test_one_idempotency_key_is_one_council_for_each_agent(sdk, org):
    def ask(member):
        return member.post(PATH, json=CHAT, headers={"Idempotency-Key": "a"}).json()["id"]

    with ThreadPoolExecutor() as pool:
        ids = set(pool.map(ask, [org.admin] * 3))

    assert ids == {ask(org.admin)} != {ask(org.add("Other"))}


def test_question_asked_again_after_a_while_is_a_new_council():
    retry, soon, later = Attempt(None, True), timedelta(seconds=9), timedelta(minutes=9)

    assert retry.continues("finished", soon, unanswered=False)
    assert not retry.continues("finished", later, unanswered=True)
    assert not Attempt(None, False).continues("running", soon, unanswered=False)


def test_stream_is_kept_alive_while_the_members_work(org, hold):
    with org.admin.stream("POST", PATH, json=CHAT | {"stream": True}) as response:
        lines = response.iter_lines()
        assert any(line.startswith(":") for line in lines)
        hold()
        assert "data: [DONE]" in list(lines)


def test_late_failure_gives_its_cause_to_a_client_that_does_not_retry(sdk, org, hold):
    def ask(**options):
        return sdk.with_options(max_retries=0, **options).chat.completions.create(**CHAT)

    with ThreadPoolExecutor() as pool, org.add("Other") as other:
        patient, hasty = pool.submit(ask), pool.submit(ask, timeout=12)
        with other.stream("POST", PATH, json=CHAT) as response:
            time.sleep(openai_replies.KEEP_ALIVE_SECONDS)
            hold(lambda request: Refusal(401, "No such key."))
            body = response.read()

    assert body.startswith(b" ") and json.loads(body)["error"]["code"] == "council_failed"
    assert patient.exception().status_code == 502 and "No such key." in patient.exception().message
    assert hasty.result().choices is None and "No such key." in hasty.result().error["message"]


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({}, 10),
        ({"x-stainless-read-timeout": "600"}, 480),
        ({"x-stainless-read-timeout": "600", "x-forwarded-for": "10.0.0.1"}, 48),
        ({"x-stainless-read-timeout": "5"}, 10),
        ({"x-stainless-read-timeout": "soon"}, 240),
        ({"x-stainless-timeout": "600"}, 240),
        ({"x-stainless-timeout": "30"}, 24),
    ],
)
def test_the_status_is_held_back_no_longer_than_a_client_or_its_proxy_waits(headers, seconds):
    sent = headers and headers | {"x-stainless-retry-count": "0"}
    assert openai_replies.silent_seconds(sent, has_public_url=False) == seconds
