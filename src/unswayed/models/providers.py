"""A pydantic-ai model for each provider. An SDK is imported when its first model is asked for."""

import warnings
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Any, cast

import httpx2
from pydantic_ai.exceptions import UnsupportedSettingWarning
from pydantic_ai.models import Model
from pydantic_ai.profiles import ModelProfile

from unswayed.models import reply_size
from unswayed.models.names import Address

if TYPE_CHECKING:
    from openai import AsyncOpenAI

# A temperature or a seed is optional, so a model that takes none needs no warning.
warnings.filterwarnings("ignore", category=UnsupportedSettingWarning)
warnings.filterwarnings("ignore", message="Sampling parameters", category=UserWarning)

# pydantic-ai would strip <think> even from inside valid JSON, so it gets tags that never occur.
_THINKING_KEPT = ModelProfile(thinking_tags=("<\0think>", "</\0think>"))
_CHAT: dict[str, Any] = {
    **_THINKING_KEPT,
    "supports_json_schema_output": True,
    "openai_chat_streaming_requires_finish_reason": True,
    "openai_chat_streaming_repeats_usage_totals": True,
}
_OWN_SERVER: dict[str, Any] = {
    **_CHAT,
    "may_tokenize_special_tokens_in_content": True,
    "openai_chat_supports_max_completion_tokens": False,
}
# The gateway owns the deadline, the retries and the number of calls in flight.
_NO_DEADLINE = httpx2.Timeout(24 * 3600, connect=20)
_NO_LIMITS = httpx2.Limits(max_connections=100_000, max_keepalive_connections=100_000)


class Providers:
    """Holds the HTTP clients. `model` can take seconds to import an SDK: call it in a thread."""

    def __init__(self) -> None:
        self._clients: dict[tuple[bool, bool], httpx2.AsyncClient] = {}

    def model(self, provider: str, name: str, address: Address, features: ModelProfile) -> Model:
        if provider == "anthropic":
            return self._anthropic(name, address, features)
        if provider == "google":
            return self._google(name, address, features)
        return self._chat(provider, name, address, features)

    async def aclose(self) -> None:
        async with AsyncExitStack() as closing:
            while self._clients:
                closing.push_async_callback(self._clients.popitem()[1].aclose)

    def _anthropic(self, name: str, address: Address, features: ModelProfile) -> Model:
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

    def _google(self, name: str, address: Address, features: ModelProfile) -> Model:
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        http = self._http(address)
        provider = GoogleProvider(api_key=address.key, base_url=address.url, http_client=http)
        return GoogleModel(name, provider=provider, profile=features)

    def _chat(self, provider: str, name: str, address: Address, features: ModelProfile) -> Model:
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.profiles.openai import OpenAIJsonSchemaTransformer
        from pydantic_ai.providers.openai import OpenAIProvider
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        from unswayed.models.compatible import CompatibleModel

        client = self._openai(address)
        if provider == "openrouter":
            from pydantic_ai.providers.openrouter import OpenRouterProvider

            from unswayed.models.openrouter import OpenRouter

            router = OpenRouterProvider(openai_client=client)
            return OpenRouter(
                name, provider=router, profile=cast(ModelProfile, {**_CHAT, **features})
            )
        if address.host.endswith(".openai.com"):
            openai = OpenAIProvider(openai_client=client)
            return OpenAIChatModel(
                name, provider=openai, profile=cast(ModelProfile, {**_CHAT, **features})
            )
        # llama.cpp, which is also inside Ollama, enforces the bounds that a strict schema drops.
        strict = None if provider in ("local", "ollama") else OpenAIJsonSchemaTransformer
        profile = cast(ModelProfile, {**_OWN_SERVER, "json_schema_transformer": strict, **features})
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
        # A proxy named in the environment cannot reach this machine's loopback.
        proxied = address.host not in ("localhost", "127.0.0.1", "::1")
        if (aiohttp, proxied) not in self._clients:
            kind = httpx2.AsyncClient
            if aiohttp:
                from openai import DefaultAioHttpClient

                kind = DefaultAioHttpClient
            self._clients[aiohttp, proxied] = kind(
                timeout=_NO_DEADLINE,
                limits=_NO_LIMITS,
                trust_env=proxied,
                event_hooks={"response": [reply_size.count_bytes]},
            )
        return self._clients[aiohttp, proxied]
