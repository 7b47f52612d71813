"""A pydantic-ai model for each provider. An SDK is imported when its first model is asked for."""

import warnings
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Any

import httpx2
from pydantic_ai.exceptions import UnsupportedSettingWarning
from pydantic_ai.models import Model
from pydantic_ai.profiles import JsonSchemaTransformer

from unswayed.models import proxy, reply_size
from unswayed.models.features import Features
from unswayed.models.names import Address
from unswayed.models.ollama.api import Api
from unswayed.models.ollama.chat import OllamaChat

if TYPE_CHECKING:
    from openai import AsyncOpenAI

# A temperature or a seed is optional, so a model that takes none needs no warning.
warnings.filterwarnings("ignore", category=UnsupportedSettingWarning)
warnings.filterwarnings("ignore", message="Sampling parameters", category=UserWarning)


class _GrammarSchema(JsonSchemaTransformer):
    """llama.cpp, which is also inside Ollama, enforces the bounds that a strict schema drops.

    It refuses a grammar with 2,000 repetitions, which crashes Ollama's runner.
    """

    def transform(self, schema: dict[str, Any]) -> dict[str, Any]:
        bounds = ("maxLength", "maxItems")
        return {key: value for key, value in schema.items() if key not in bounds or value < 2000}


_CHAT = Features(
    # pydantic-ai would strip <think> even from inside valid JSON, so it gets tags that never occur.
    thinking_tags=("<\0think>", "</\0think>"),
    supports_json_schema_output=True,
    openai_chat_streaming_repeats_usage_totals=True,
)
_OWN_SERVER = _CHAT | Features(
    may_cut_prompt=True,
    may_tokenize_special_tokens_in_content=True,
    openai_chat_supports_max_completion_tokens=False,
)
_ON_LLAMA_CPP = {
    "local": Features(json_schema_transformer=_GrammarSchema, may_cut_prompt=False),
    # Given none, Ollama's compatible API forces a temperature of 1.
    "ollama": Features(json_schema_transformer=_GrammarSchema, default_temperature=0.7),
}
# The gateway owns the deadline, the retries and the number of calls in flight.
_NO_DEADLINE = httpx2.Timeout(24 * 3600, connect=20)
_NO_LIMITS = httpx2.Limits(max_connections=100_000, max_keepalive_connections=100_000)


class Providers:
    """Holds the HTTP clients. `model` can take seconds to import an SDK: call it in a thread."""

    def __init__(self) -> None:
        self._clients: dict[tuple[bool, proxy.Proxy | None], httpx2.AsyncClient] = {}

    def model(self, provider: str, name: str, address: Address, features: Features) -> Model:
        if provider == "anthropic":
            return self._anthropic(name, address, features)
        if provider == "google":
            return self._google(name, address, features)
        if features.get("sets_window"):
            profile = _OWN_SERVER | _ON_LLAMA_CPP[provider] | features
            return OllamaChat(name, self.ollama(address), profile)
        return self._chat(provider, name, address, features)

    def ollama(self, address: Address) -> Api:
        return Api(self._http(address), address)

    async def aclose(self) -> None:
        async with AsyncExitStack() as closing:
            while self._clients:
                closing.push_async_callback(self._clients.popitem()[1].aclose)

    def _anthropic(self, name: str, address: Address, features: Features) -> Model:
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        client = AsyncAnthropic(
            base_url=address.url,
            api_key=address.key,
            max_retries=0,
            timeout=_NO_DEADLINE,
            http_client=self._http(address),
        )
        _ = client.beta.messages  # The SDK imports its resources on first use.
        return AnthropicModel(
            name, provider=AnthropicProvider(anthropic_client=client), profile=features
        )

    def _google(self, name: str, address: Address, features: Features) -> Model:
        from google.genai import Client, types
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        options = types.HttpOptions(
            base_url=address.url,
            api_version="v1beta",
            httpx_async_client=self._http(address),
            # The SDK also makes a blocking client, which would fail on a proxy that it cannot use.
            client_args={"trust_env": False},
        )
        client = Client(vertexai=False, api_key=address.key, http_options=options)
        return GoogleModel(name, provider=GoogleProvider(client=client), profile=features)

    def _chat(self, provider: str, name: str, address: Address, features: Features) -> Model:
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.profiles.openai import OpenAIJsonSchemaTransformer, openai_model_profile
        from pydantic_ai.providers.openai import OpenAIProvider
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        from unswayed.models.compatible import CompatibleModel

        client = self._openai(address)
        if provider == "openrouter":
            from pydantic_ai.providers.openrouter import OpenRouterProvider

            from unswayed.models.openrouter import OpenRouter

            router = OpenRouterProvider(openai_client=client)
            # pydantic-ai's `cache` setting leaves out OpenAI's models, though they take marks here.
            routed = router.model_profile(name) or {}
            profile = _CHAT | Features(
                may_cut_prompt=True,
                supports_cache=bool(routed.get("openrouter_supports_cache_control")),
            )
            return OpenRouter(name, provider=router, profile=profile | features)
        if address.host.endswith(".openai.com"):
            profile = _CHAT | Features(openai_chat_streaming_requires_finish_reason=True)
            openai = OpenAIProvider(openai_client=client)
            return OpenAIChatModel(name, provider=openai, profile=profile | features)
        # Under the name of one of OpenAI's models, it is a proxy for that model.
        takes_marks = bool(
            openai_model_profile(name).get("openai_supports_prompt_cache_breakpoints")
        )
        own = _ON_LLAMA_CPP.get(provider) or Features(
            json_schema_transformer=OpenAIJsonSchemaTransformer,
            supports_cache=takes_marks,
            openai_supports_prompt_cache_breakpoints=takes_marks,
        )
        profile = _OWN_SERVER | own | features
        server = OpenAICompatibleProvider("compatible", openai_client=client, profile=profile)
        return CompatibleModel(name, provider=server, profile=profile)

    def _openai(self, address: Address) -> "AsyncOpenAI":
        from openai import AsyncOpenAI

        client = AsyncOpenAI(
            base_url=address.url,
            # Given no key, the SDK would send OPENAI_API_KEY to somebody else's server.
            api_key=address.key or "none",
            max_retries=0,
            timeout=_NO_DEADLINE,
            http_client=self._http(address, aiohttp=True),
        )
        _ = client.chat.completions  # The SDK imports its resources on first use.
        return client

    def _http(self, address: Address, *, aiohttp: bool = False) -> httpx2.AsyncClient:
        through = proxy.of(address)
        aiohttp = aiohttp and not (through and through.is_socks)
        if (aiohttp, through) not in self._clients:
            kind = httpx2.AsyncClient
            if aiohttp:
                from openai import DefaultAioHttpClient

                kind = DefaultAioHttpClient
            self._clients[aiohttp, through] = kind(
                timeout=_NO_DEADLINE,
                limits=_NO_LIMITS,
                proxy=through.url if through else None,
                trust_env=False,
                verify=httpx2.create_ssl_context(),
                event_hooks={"response": [reply_size.count_bytes]},
            )
        return self._clients[aiohttp, through]
