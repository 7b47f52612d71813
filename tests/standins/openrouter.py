"""OpenRouter: Chat Completions with comment lines, a bill, and errors inside a 200."""

import json

from tests.standins.loopback import Raw, event
from tests.standins.openai import OpenAIStandIn

COMMENT = b": OPENROUTER PROCESSING\n\n"


class OpenRouterStandIn(OpenAIStandIn):
    base = "/api/v1"
    # US dollars for each call.
    cost = 0.0125

    def objection(self, request):
        """Only OpenAI's own models hold a schema to its strict rules."""
        if request.model.startswith("openai/") or None in request.results:
            return super().objection(request)
        return None

    def refuse(self, refusal):
        return {"error": {"code": refusal.status, "message": refusal.message, **refusal.details}}

    def usage(self, answer, request):
        return super().usage(answer, request) | {"cost": self.cost}

    def envelope(self, request, kind):
        return super().envelope(request, kind) | {"provider": "Upstream"}

    def events(self, answer, request):
        for chunk in super().events(answer, request):
            yield COMMENT
            yield chunk

    def late(self, refusal, request, before=()):
        """The refusal as it comes once the 200 has gone out, after any chunks `before`."""
        if not request.stream:
            return Raw([b"\n \n", json.dumps(self.refuse(refusal)).encode()], "application/json")
        choice = {"index": 0, "delta": {"content": ""}, "finish_reason": "error"}
        last = self.envelope(request, "chat.completion.chunk") | {"choices": [choice]}
        return Raw([COMMENT, *before, event(last | self.refuse(refusal))])
