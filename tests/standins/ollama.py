"""Ollama's compatible API: it cuts a prompt to its window, and reads only `max_tokens`."""

from dataclasses import replace

from tests.standins.openai import OpenAIStandIn


class OllamaStandIn(OpenAIStandIn):
    window = 4096

    def objection(self, request):
        """It takes any JSON schema, strict or not."""

    def usage(self, answer, request):
        read = min(answer.input_tokens or request.tokens, self.window)
        return super().usage(replace(answer, input_tokens=read), request)

    def whole(self, answer, request):
        limit = request.body.get("max_tokens")
        if limit and answer.tokens > limit:
            answer = replace(answer, text=answer.text[: limit * 4], finish="length")
        return super().whole(answer, request)
