"""A server that speaks Anthropic's Messages API, and refuses what its documentation rules out."""

import json

from tests.standins import loopback
from tests.standins.loopback import Call, Refusal, Request, StandIn, event, nodes

ERRORS = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}
STOPS = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}
UNSUPPORTED = {"minimum", "maximum", "multipleOf", "minLength", "maxLength", "maxItems", "oneOf"}


class AnthropicStandIn(StandIn):
    route = "/v1/messages"

    def read(self, body, http):
        schema = body.get("output_config", {}).get("format", {}).get("schema")
        offered = {tool["name"]: tool["input_schema"] for tool in body.get("tools", ())}
        system, user = _text(body.get("system", "")), _text(body["messages"][0]["content"])
        request = Request(body["model"], system, user, schema, bool(body.get("stream")), body)
        results = {b["tool_use_id"]: _text(b["content"]) for b in _blocks(body, "tool_result")}
        calls = [
            Call(block["name"], block["input"], block["id"], results.get(block["id"]))
            for block in _blocks(body, "tool_use")
        ]
        return loopback.with_tools(request, offered, calls)

    def objection(self, request):
        if "max_tokens" not in request.body or "seed" in request.body:
            return Refusal(400, "The request has a missing or an extra field.")
        if None in request.results or (request.calls and not request.tools):
            return Refusal(400, "Each tool_use needs its tool and a tool_result.")
        if any(block["signature"] != "s" for block in _blocks(request.body, "thinking")):
            return Refusal(400, "Invalid signature in thinking block.")
        if request.as_tool and not request.body["tools"][-1].get("strict"):
            return None
        for node in nodes(request.schema):
            is_open = node.get("type") == "object" and node.get("additionalProperties") is not False
            if is_open or UNSUPPORTED & node.keys() or node.get("minItems", 0) > 1:
                return Refusal(400, f"output_config.format.schema: {node} is not supported")
        return None

    def refuse(self, refusal):
        error = {"type": ERRORS.get(refusal.status, "api_error"), "message": refusal.message}
        return {"type": "error", "error": error}

    def whole(self, answer, request):
        content = []
        if answer.thinking:
            content.append({"type": "thinking", "thinking": answer.thinking, "signature": "s"})
        if text := loopback.content(answer, request):
            content.append({"type": "text", "text": text})
        for call in (calls := loopback.tool_calls(answer, request)):
            given = loopback.decoded(call.arguments)
            content.append({"type": "tool_use", "id": call.id, "name": call.name, "input": given})
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": request.model,
            "content": content,
            "stop_reason": "tool_use" if calls else STOPS.get(answer.finish),
            "usage": {
                "input_tokens": (answer.input_tokens or request.tokens)
                - answer.cached_tokens
                - answer.cache_write_tokens,
                "cache_creation_input_tokens": answer.cache_write_tokens,
                "cache_read_input_tokens": answer.cached_tokens,
                "output_tokens": answer.tokens,
            },
        }

    def events(self, answer, request):
        def named(kind, **fields):
            return event({"type": kind, **fields}, kind)

        whole = self.whole(answer, request)
        usage = whole["usage"] | {"output_tokens": 1}
        opening = whole | {"content": [], "stop_reason": None, "usage": usage}
        yield named("message_start", message=opening)
        yield named("ping")
        for index, block in enumerate(whole["content"]):
            empty, deltas = _streamed(block, answer)
            yield named("content_block_start", index=index, content_block=empty)
            for delta in deltas:
                yield named("content_block_delta", index=index, delta=delta)
            yield named("content_block_stop", index=index)
        if answer.finish:
            delta = {"stop_reason": whole["stop_reason"]}
            yield named("message_delta", delta=delta, usage={"output_tokens": answer.tokens})
            yield named("message_stop")


def _streamed(block, answer):
    """The block as it opens, and the deltas that fill it."""
    kind = block["type"]
    if kind == "tool_use":
        given = json.dumps(block["input"])
        pieces = ["", given[:5], given[5:]]
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]
        return block | {"input": {}}, deltas
    pieces = answer.pieces if kind == "text" else [answer.thinking]
    return block | {kind: ""}, [{"type": f"{kind}_delta", kind: piece} for piece in pieces]


def _blocks(body, kind):
    contents = [turn["content"] for turn in body["messages"] if isinstance(turn["content"], list)]
    return [block for content in contents for block in content if block["type"] == kind]


def _text(content):
    return content if isinstance(content, str) else "".join(block["text"] for block in content)
