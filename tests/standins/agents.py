"""The model behind the three coding agents: a server that speaks all their protocols.

The script gets a `Request`, whose `model` is the program's prefix. It returns a dict or a str as
the answer, a `Refusal`, or a list of `(tool, arguments)` for the program to run first.
"""

import json
import re

from tests.standins.loopback import Raw, Refusal, Request, StandIn, event, nodes

READ, CACHED, WRITTEN = 1000, 400, 50


class AgentsStandIn(StandIn):
    route = "/{path:.*}"

    def __init__(self, script):
        self.play = script
        super().__init__(self._streamed)

    def read(self, body, http):
        if "contents" in body:
            prefix, asked = "gemini-cli", "\n".join(_strings(body["contents"][0]))
            found = re.search(r"this schema:\n(.*)", asked)
            schema = found and json.loads(found[1])
        elif "input" in body:
            prefix, schema = "codex", body.get("text", {}).get("format", {}).get("schema")
        else:
            tools = {tool["name"]: tool["input_schema"] for tool in body.get("tools", ())}
            prefix, schema = "claude-code", tools.get("StructuredOutput")
        return Request(prefix, "", "\n".join(_strings(body)), schema, True, body)

    def objection(self, request):
        for node in nodes(request.schema if request.model == "codex" else None):
            is_open = node.get("type") == "object" and node.get("additionalProperties") is not False
            if is_open or set(node.get("properties", ())) != set(node.get("required", ())):
                return Refusal(400, f"Invalid schema: {node} is not strict.")
        return None

    def refuse(self, refusal):
        error = {"code": refusal.status, "message": refusal.message, **refusal.details}
        return {"type": "error", "error": error}

    def _streamed(self, request):
        played = self.play(request)
        if isinstance(played, Refusal):
            return played
        if request.model == "claude-code" and isinstance(played, dict):
            played = [("StructuredOutput", played)]
        calls = played if isinstance(played, list) else []
        text = None if calls else played if isinstance(played, str) else json.dumps(played)
        speak = {"claude-code": _messages, "codex": _responses, "gemini-cli": _gemini}
        return Raw(list(speak[request.model](text, calls)), pause=0)


def has_used_tools(request):
    marks = r'"(tool_result|function_call_output|custom_tool_call_output|functionResponse)"'
    return bool(re.search(marks, json.dumps(request.body)))


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _named(kind, **fields):
    return event({"type": kind, **fields}, kind)


def _messages(text, calls):
    usage = {"input_tokens": READ - CACHED, "cache_read_input_tokens": CACHED, "output_tokens": 1}
    message = {"id": f"msg_{len(calls)}", "type": "message", "role": "assistant", "content": []}
    yield _named("message_start", message=message | {"model": "claude-sonnet-4-5", "usage": usage})
    blocks = [
        (
            {"type": "tool_use", "id": f"toolu_{name}_{number}", "name": name, "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(arguments)},
        )
        for number, (name, arguments) in enumerate(calls)
    ] or [({"type": "text", "text": ""}, {"type": "text_delta", "text": text})]
    for index, (block, delta) in enumerate(blocks):
        yield _named("content_block_start", index=index, content_block=block)
        yield _named("content_block_delta", index=index, delta=delta)
        yield _named("content_block_stop", index=index)
    delta = {"stop_reason": "tool_use" if calls else "end_turn"}
    yield _named("message_delta", delta=delta, usage={"output_tokens": WRITTEN})
    yield _named("message_stop")


def _responses(text, calls):
    yield _named("response.created", response={"id": "resp_1"})
    items = [
        {"call_id": f"call_{number}", "name": name}
        | (
            {"type": "custom_tool_call", "input": arguments}
            if isinstance(arguments, str)
            else {"type": "function_call", "arguments": json.dumps(arguments)}
        )
        for number, (name, arguments) in enumerate(calls)
    ]
    said = {"role": "assistant", "content": [{"type": "output_text", "text": text}]}
    for item in items or [{"type": "message", "id": "msg_1", **said}]:
        yield _named("response.output_item.done", item=item)
    usage = {
        "input_tokens": READ,
        "input_tokens_details": {"cached_tokens": CACHED},
        "output_tokens": WRITTEN,
        "total_tokens": READ + WRITTEN,
    }
    yield _named("response.completed", response={"id": "resp_1", "usage": usage})


def _gemini(text, calls):
    parts = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in calls]
    content = {"role": "model", "parts": parts or [{"text": text}]}
    usage = {
        "promptTokenCount": READ,
        "cachedContentTokenCount": CACHED,
        "candidatesTokenCount": WRITTEN,
        "totalTokenCount": READ + WRITTEN,
    }
    candidate = {"content": content, "finishReason": "STOP"}
    yield event({"candidates": [candidate], "usageMetadata": usage})
