"""A server that speaks OpenAI's Chat Completions, with a script for a model."""

from tests.standins.loopback import Answer, Raw, Refusal, Request, StandIn, event, nodes

__all__ = ["Answer", "OpenAIStandIn", "Raw", "Refusal", "Request"]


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
        if tools := body.get("tools"):
            schema = tools[0]["function"]["parameters"]
        system, user = said("system", "developer"), said("user")
        stream = bool(body.get("stream"))
        return Request(body["model"], system, user, schema, stream, body, as_tool=bool(tools))

    def objection(self, request):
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
            "prompt_tokens_details": {"cached_tokens": answer.cached_tokens},
        }

    def envelope(self, request, kind):
        return {"id": "chatcmpl-1", "object": kind, "created": 1, "model": request.model}

    def whole(self, answer, request):
        message = {"role": "assistant", "content": answer.text, "refusal": answer.refusal}
        if answer.thinking:
            message["reasoning"] = answer.thinking
        if request.as_tool:
            message |= {"content": None, "tool_calls": [_tool_call(answer, request)]}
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
        if request.as_tool:
            yield chunk({"tool_calls": [{"index": 0, **_tool_call(answer, request)}]})
        else:
            yield from (chunk({"content": piece}) for piece in answer.pieces)
        if answer.finish:
            yield chunk({}, answer.finish)
            if request.body.get("stream_options", {}).get("include_usage"):
                yield event(envelope | {"choices": [], "usage": self.usage(answer, request)})
            yield b"data: [DONE]\n\n"


def _tool_call(answer, request):
    name = request.body["tools"][0]["function"]["name"]
    return {
        "id": "call_1",
        "type": "function",
        "function": {"name": name, "arguments": answer.text},
    }
