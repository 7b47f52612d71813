"""A server that speaks OpenAI's Chat Completions, with a script for a model."""

import json

from tests.standins import loopback
from tests.standins.loopback import Answer, Call, Raw, Refusal, Request, StandIn, event, nodes

__all__ = ["Answer", "Call", "OpenAIStandIn", "Raw", "Refusal", "Request"]


class OpenAIStandIn(StandIn):
    base = "/v1"
    route = "/chat/completions"

    def read(self, body, http):
        def said(*roles):
            contents = [turn["content"] for turn in body["messages"] if turn["role"] in roles]
            return "\n\n".join(
                content if isinstance(content, str) else "".join(part["text"] for part in content)
                for content in contents
            )

        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        offered = {
            t["function"]["name"]: t["function"]["parameters"] for t in body.get("tools", ())
        }
        system, user = said("system", "developer"), said("user")
        request = Request(body["model"], system, user, schema, bool(body.get("stream")), body)
        return loopback.with_tools(request, offered, _earlier_calls(body["messages"]))

    def objection(self, request):
        if None in request.results:
            return Refusal(400, "Each tool_call_id must be followed by a tool message.")
        if not request.body.get("response_format", {}).get("json_schema", {}).get("strict"):
            return None
        for node in nodes(request.schema):
            is_open = node.get("type") == "object" and node.get("additionalProperties") is not False
            if is_open or set(node.get("properties", ())) != set(node.get("required", ())):
                return Refusal(400, f"Invalid schema for response_format: {node} is not strict.")
        return None

    def refuse(self, refusal):
        return {"error": {"message": refusal.message, "code": None, **refusal.details}}

    def usage(self, answer, request):
        read = request.tokens if answer.input_tokens is None else answer.input_tokens
        return {
            "prompt_tokens": read,
            "completion_tokens": answer.tokens,
            "total_tokens": read + answer.tokens,
            "prompt_tokens_details": {
                "cached_tokens": answer.cached_tokens,
                "cache_write_tokens": answer.cache_write_tokens,
            },
        }

    def envelope(self, request, kind):
        return {"id": "chatcmpl-1", "object": kind, "created": 1, "model": request.model}

    def whole(self, answer, request):
        message = {"role": "assistant", "content": answer.text, "refusal": answer.refusal}
        if answer.thinking:
            message["reasoning"] = answer.thinking
        if calls := _tool_calls(answer, request):
            message |= {"content": loopback.content(answer, request), "tool_calls": calls}
        return self.envelope(request, "chat.completion") | {
            "choices": [{"index": 0, "message": message, "finish_reason": answer.finish}],
            "usage": self.usage(answer, request),
        }

    def events(self, answer, request):
        envelope = self.envelope(request, "chat.completion.chunk")

        def chunk(delta, finish=None):
            choice = {"index": 0, "delta": delta, "finish_reason": finish}
            return event(envelope | {"choices": [choice]})

        yield chunk({"role": "assistant", "content": ""})
        if answer.thinking:
            yield chunk({"reasoning": answer.thinking})
        if loopback.content(answer, request):
            yield from (chunk({"content": piece}) for piece in answer.pieces)
        for index, call in enumerate(_tool_calls(answer, request)):
            yield chunk({"tool_calls": [{"index": index, **call}]})
        if answer.finish:
            yield chunk({}, answer.finish)
            if request.body.get("stream_options", {}).get("include_usage"):
                yield event(envelope | {"choices": [], "usage": self.usage(answer, request)})
            yield b"data: [DONE]\n\n"


def _tool_calls(answer, request):
    def function(call):
        as_it_is = call.arguments is None or isinstance(call.arguments, str)
        arguments = call.arguments if as_it_is else json.dumps(call.arguments)
        return {"name": call.name, "arguments": arguments}

    return [
        {"id": call.id, "type": "function", "function": function(call)}
        for call in loopback.tool_calls(answer, request)
    ]


def _earlier_calls(messages):
    calls = []
    for turn in messages:
        for call in turn.get("tool_calls", ()):
            function = call["function"]
            calls.append(Call(function["name"], json.loads(function["arguments"]), call["id"]))
        if turn["role"] == "tool":
            waiting = (call for call in calls if call.result is None)
            next(c for c in waiting if c.id == turn["tool_call_id"]).result = turn["content"]
    return calls
