"""A request that a server refuses is put another way. The refusals are in the servers' words."""

import json
from dataclasses import replace

import pytest

from tests.models.seats import OPINION, PROMPT, SCHEMA, Opinion, seated
from tests.standins.loopback import Call, Refusal
from unswayed.models import replies
from unswayed.models.calls import Prompt, ToolSpec

pytestmark = pytest.mark.anyio

SEARCH = ToolSpec("search", "Finds a text.", {"type": "object", "properties": {}})
NO_FORMAT = Refusal(400, "This response_format type is unavailable now")
NO_FORCED_TOOL = Refusal(400, "deepseek-reasoner does not support this tool_choice")


def form(request):
    return "tool" if request.as_tool else request.body.get("response_format", {}).get("type")


@pytest.mark.parametrize("taken", ["json_object", None])
async def test_with_neither_schema_nor_forced_tool_the_shape_goes_in_the_prompt(seat, taken):
    def script(request):
        if form(request) == taken:
            return f"```json\n{json.dumps(OPINION)}\n```"
        return NO_FORCED_TOOL if request.as_tool else NO_FORMAT

    seat.server.script = script
    for _ in range(2):
        assert replies.parse((await seat.ask(schema=SCHEMA)).text, Opinion) == Opinion(**OPINION)

    tried = ["json_schema", "tool", "json_object"] + ([] if taken else [None])
    assert [form(request) for request in seat.server.requests] == [*tried, taken]
    assert json.dumps(SCHEMA) in seat.server.requests[-1].user


async def test_every_provider_can_be_asked_with_no_schema_tool_or_system_role(any_seat):
    def script(request):
        if request.system:
            return Refusal(400, "Developer instruction is not enabled for this model")
        return Refusal(400, "JSON mode is not enabled") if request.schema else OPINION

    any_seat.server.script = script

    assert json.loads((await any_seat.ask(schema=SCHEMA)).text) == OPINION
    last = any_seat.server.requests[-1]
    assert PROMPT.shared in last.user
    assert json.dumps(SCHEMA) in last.user


async def test_a_profile_spares_the_refusals(monkeypatch, config):
    config.write_text('[profiles."openai:gpt-4o"]\nstructured_output = false\ntools = false')
    async with seated(monkeypatch) as seat:
        await seat.ask(schema=SCHEMA)

    assert [form(request) for request in seat.server.requests] == ["json_object"]


async def test_a_server_that_forces_no_call_is_still_offered_the_tools(seat):
    seat.server.script = lambda r: (
        Call("search") if r.body["tool_choice"] == "auto" else NO_FORCED_TOOL
    )

    assert (await seat.ask(replace(PROMPT, tools=(SEARCH,)), SCHEMA)).tool_calls


@pytest.mark.parametrize(
    "refusal",
    [
        Refusal(400, "Invalid max_tokens value, the valid range of max_tokens is [1, 3000]"),
        Refusal(400, "'max_tokens' is too large. This model's maximum context length is 3000"),
        Refusal(422, "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 3000"),
        Refusal(413, "Request too large for model on tokens per minute (TPM): Limit 3000"),
        Refusal(429, "Request too large for gpt-4o on tokens per min (TPM): Limit 3000"),
        Refusal(402, "This requires more credits, or fewer max_tokens. You can only afford 3000."),
    ],
)
@pytest.mark.parametrize("tools", [(), (SEARCH,)])
async def test_a_refused_limit_shrinks_until_it_is_taken(seat, refusal, tools):
    seat.server.script = lambda r: refusal if r.body["max_tokens"] > 3000 else "Yes."

    for needed, limit in [(8192, 3000 if refusal.status == 402 else 2048), (1000, 1000)]:
        reply = await seat.ask(replace(PROMPT, max_tokens=needed, tools=tools))
        assert (reply.text, seat.server.requests[-1].body["max_tokens"]) == ("Yes.", limit)


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        (Refusal(402, "You requested up to 500 tokens, but can only afford 12."), "out of quota"),
        (Refusal(413, "Request too large on tokens per minute (TPM)"), "this much in a minute"),
        (Refusal(429, "Request too large on tokens per min (TPM)"), "this much in a minute"),
    ],
)
async def test_a_limit_that_leaves_no_answer_names_the_account(seat, refusal, cause):
    seat.server.script = lambda _: refusal

    reply = await seat.ask(Prompt.of("", "Vote.", 1000))

    assert (cause in reply.error, reply.cost, reply.ask_again) == (True, 0, False)
    assert min(request.body["max_tokens"] for request in seat.server.requests) >= 500


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("stream_options", "Unrecognized request argument supplied: stream_options"),
        ("stream_options", "Extra inputs are not permitted"),
        ("stream", "Your organization must be verified to stream this model."),
        ("stream", "Bad request."),
    ],
)
async def test_a_refused_stream_or_its_options_are_left_out_from_then_on(seat, field, message):
    seat.server.script = lambda r: Refusal(400, message) if r.body.get(field) else "Keep them."

    reply = await seat.stream()
    assert (reply.text, "".join(seat.heard)) == ("Keep them.", "Keep them.")

    seat.server.requests.clear()
    await seat.stream()
    assert [request.stream for request in seat.server.requests] == [field != "stream"]


async def test_a_server_that_refuses_everything_is_given_up_on(any_seat):
    words = "No temperature, seed, stream_options, caching, system role, max_tokens or schema."
    any_seat.server.script = lambda _: Refusal(400, words)

    reply = await any_seat.ask(replace(PROMPT, temperature=0.5, seed=1, max_tokens=4096), SCHEMA)

    assert "refused the request" in reply.error
    assert len(any_seat.server.requests) < 15
