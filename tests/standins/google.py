"""A server that speaks the Gemini API's generateContent."""

from tests.standins import loopback
from tests.standins.loopback import Call, Refusal, Request, StandIn, event

STATUSES = {
    400: "INVALID_ARGUMENT",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
}
SIGNATURE = "c2lnbmVk"
FINISHES = {"stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}


class GoogleStandIn(StandIn):
    route = "/v1beta/models/{model}:{method}"

    def read(self, body, http):
        schema = body.get("generationConfig", {}).get("responseJsonSchema")
        offered = {
            one["name"]: one.get("parametersJsonSchema") or one["parameters_json_schema"]
            for tool in body.get("tools", ())
            for one in tool["functionDeclarations"]
        }
        system, user = _text(body.get("systemInstruction", {})), _text(body["contents"][0])
        model, stream = http.match_info["model"], http.match_info["method"] != "generateContent"
        calls = [
            Call(call["name"], call["args"], call.get("id"), *result["response"].values())
            for call, result in zip(
                _parts(body, "functionCall"), _parts(body, "functionResponse"), strict=True
            )
        ]
        request = Request(model, system, user, schema, stream, body)
        return loopback.with_tools(request, offered, calls)

    def objection(self, request):
        if request.body.get("generationConfig", {}).get("seed", 0) >= 2**31:
            return Refusal(400, "Invalid value at 'generation_config.seed' (TYPE_INT32)")
        if request.tools and "responseJsonSchema" in request.body.get("generationConfig", {}):
            return Refusal(400, "Function calling with a response mime type is unsupported")
        for turn in request.body["contents"]:
            calls = [part for part in turn["parts"] if "functionCall" in part]
            if calls and calls[0].get("thoughtSignature") != SIGNATURE:
                return Refusal(400, "Function call is missing a thought_signature")
        return None

    def refuse(self, refusal):
        status = STATUSES.get(refusal.status, "UNKNOWN")
        error = {"code": refusal.status, "message": refusal.message, "status": status}
        return {"error": error | refusal.details}

    def whole(self, answer, request):
        parts = [{"text": answer.thinking, "thought": True}] if answer.thinking else []
        if text := loopback.content(answer, request):
            parts.append({"text": text})
        for number, call in enumerate(loopback.tool_calls(answer, request)):
            function = {"name": call.name, "args": loopback.decoded(call.arguments)}
            signed = {} if number else {"thoughtSignature": SIGNATURE}
            parts.append({"functionCall": function} | signed)
        return _response(parts, answer.finish, answer, request)

    def events(self, answer, request):
        if answer.thinking:
            thought = {"text": answer.thinking, "thought": True}
            yield event(_response([thought], None, answer, request))
        for piece in answer.pieces:
            yield event(_response([{"text": piece}], None, answer, request))
        if answer.finish:
            yield event(_response([{"text": ""}], answer.finish, answer, request))


def _response(parts, finish, answer, request):
    candidate = {"content": {"role": "model", "parts": parts}}
    read = answer.input_tokens or request.tokens
    return {
        "candidates": [candidate | ({"finishReason": FINISHES[finish]} if finish else {})],
        "modelVersion": request.model,
        "responseId": "1",
        "usageMetadata": {
            "promptTokenCount": read,
            "cachedContentTokenCount": answer.cached_tokens,
            "candidatesTokenCount": answer.tokens,
            "totalTokenCount": read + answer.tokens,
        },
    }


def _parts(body, kind):
    return [part[kind] for turn in body["contents"] for part in turn["parts"] if kind in part]


def _text(content):
    return "".join(part["text"] for part in content.get("parts", ()))
