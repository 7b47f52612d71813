"""A server that speaks the Gemini API's generateContent."""

import json

from tests.standins.loopback import Refusal, Request, StandIn, event

STATUSES = {
    400: "INVALID_ARGUMENT",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
}
FINISHES = {"stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}


class GoogleStandIn(StandIn):
    route = "/v1beta/models/{model}:{method}"

    def read(self, body, http):
        schema = body.get("generationConfig", {}).get("responseJsonSchema")
        if tools := body.get("tools"):
            function = tools[0]["functionDeclarations"][0]
            schema = function.get("parametersJsonSchema") or function["parameters_json_schema"]
        system, user = _text(body.get("systemInstruction", {})), _text(body["contents"][0])
        model, stream = http.match_info["model"], http.match_info["method"] != "generateContent"
        return Request(model, system, user, schema, stream, body, as_tool=bool(tools))

    def objection(self, request):
        if request.body.get("generationConfig", {}).get("seed", 0) >= 2**31:
            return Refusal(400, "Invalid value at 'generation_config.seed' (TYPE_INT32)")
        return None

    def refuse(self, refusal):
        status = STATUSES.get(refusal.status, "UNKNOWN")
        error = {"code": refusal.status, "message": refusal.message, "status": status}
        return {"error": error | refusal.details}

    def whole(self, answer, request):
        parts = [{"text": answer.thinking, "thought": True}] if answer.thinking else []
        if request.as_tool:
            name = request.body["tools"][0]["functionDeclarations"][0]["name"]
            parts.append({"functionCall": {"name": name, "args": json.loads(answer.text)}})
        elif answer.text:
            parts.append({"text": answer.text})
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


def _text(content):
    return "".join(part["text"] for part in content.get("parts", ()))
