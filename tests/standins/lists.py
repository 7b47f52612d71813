"""The lists of models that the providers publish, in the forms that their references give."""

from aiohttp import web

from tests.standins.anthropic import AnthropicStandIn
from tests.standins.google import GoogleStandIn
from tests.standins.ollama import OllamaStandIn
from tests.standins.openai import OpenAIStandIn
from tests.standins.openrouter import OpenRouterStandIn

KEY = "sk-made-up"


def openai(*names):
    return {"object": "list", "data": [{"id": name, "created": 1700000000} for name in names]}


def anthropic(*names):
    made = {"type": "model", "created_at": "2026-02-17T00:00:00Z"}
    return {"data": [{"id": name, **made} for name in names], "has_more": False}


def google(*names):
    methods = {"supportedGenerationMethods": ["generateContent"]}
    return {"models": [{"name": f"models/{name}", **methods} for name in names]}


def openrouter(prices):
    """US dollars for one token, as text."""
    priced = [(name, {"prompt": read, "completion": written}) for name, read, written in prices]
    return {"data": [{"id": name, "pricing": pricing} for name, pricing in priced]}


def ollama(*names):
    return {"models": [{"name": name, "model": name} for name in names]}


# For each provider: its stand-in, its variable, the path of its list, and the header with the key.
_PROVIDERS = {
    "openai": (OpenAIStandIn, "OPENAI_BASE_URL", "/v1/models", "Authorization"),
    "anthropic": (AnthropicStandIn, "ANTHROPIC_BASE_URL", "/v1/models", "x-api-key"),
    "google": (GoogleStandIn, "GOOGLE_GEMINI_BASE_URL", "/v1beta/models", "x-goog-api-key"),
    "openrouter": (OpenRouterStandIn, "OPENROUTER_BASE_URL", "/api/v1/models", "Authorization"),
    "ollama": (OllamaStandIn, "OLLAMA_BASE_URL", "/api/tags", None),
}


def serving(provider, answer, script):
    """A provider's stand-in that also lists its models. A number as `answer` is a status."""
    kind, url_variable, path, header = _PROVIDERS[provider]

    class Listing(kind):
        lists_sent = 0

        @property
        def variables(self):
            return {url_variable: self.url} | (
                {f"{provider.upper()}_API_KEY": KEY} if header else {}
            )

        def routes(self):
            return [*super().routes(), web.get(path, self.list_models)]

        async def list_models(self, http):
            if header and KEY not in http.headers.get(header, ""):
                return web.Response(status=401)
            self.lists_sent += 1
            return (
                web.Response(status=answer)
                if isinstance(answer, int)
                else web.json_response(answer)
            )

    return Listing(script)
