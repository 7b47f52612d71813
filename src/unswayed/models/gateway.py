"""The one way to a model. It is cheap to import: the libraries load when the first call comes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from anyio import to_thread

from unswayed.errors import UnswayedError
from unswayed.models import names, prices, profiles
from unswayed.models.calls import Meter, Prompt, Reply
from unswayed.models.concurrency import ConcurrencyLimit
from unswayed.models.profiles import Profile
from unswayed.models.programs import known as programs
from unswayed.settings import Settings

if TYPE_CHECKING:
    from unswayed.models.client import ProviderClient
    from unswayed.models.embedded.pool import Embedded
    from unswayed.models.features import Features
    from unswayed.models.programs.client import ProgramClient
    from unswayed.models.programs.folder import Files
    from unswayed.models.providers import Providers

log = logging.getLogger(__name__)

# Seconds for one call. These two may run on a few busy cores.
TIMEOUTS = {"local": 3600.0, "ollama": 1800.0}
TIMEOUT = 600.0
# Ollama answers one call at a time, and waiting in its queue would use up a call's deadline.
CONCURRENCIES = {"ollama": 1, "anthropic": 32, "google": 32, "openrouter": 64}
CONCURRENCY = 256

_UNMETERED = Meter()


class Models:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._clients: dict[str, ProviderClient] = {}
        self._programs: dict[str, ProgramClient] = {}
        self._concurrency: dict[str, ConcurrencyLimit] = {}
        self._providers: Providers | None = None
        self._listed: dict[str, Profile] = {}
        self._described: dict[str, Features] = {}
        self._opening = asyncio.Lock()

    @cached_property
    def embedded(self) -> "Embedded":
        from unswayed.models.embedded.pool import Embedded

        return Embedded(lambda name: profiles.of(f"local:{name}", self._settings).window)

    async def call(
        self,
        model: str,
        prompt: Prompt,
        schema: dict[str, Any] | None = None,
        *,
        files: "Files | None" = None,
        on_text: Callable[[str], Awaitable[None]] | None = None,
        queue: str = "",
        meter: Meter = _UNMETERED,
    ) -> Reply:
        """Ask once. A failure comes back as `Reply.error`. Each `queue` gets its fair turn.

        `files` are for a program, which reads them in a folder of its own.
        """
        if program := programs.of(model):
            played_by = await self._program(program)
            return await played_by.call(model, prompt, schema, files, on_text, queue, meter)
        async with AsyncExitStack() as held:
            try:
                client = await self._client_for(model, prompt, held)
            except UnswayedError as error:
                failure = Reply(error=error.detail)
            except Exception as error:
                log.exception("Could not call %s", model)
                cause = f"{model} could not be called ({type(error).__name__}). See the log."
                failure = Reply(error=cause)
            else:
                return await client.call(prompt, schema, on_text, queue, meter)
        await meter.start()
        await meter.finish(failure)
        return failure

    async def profile(self, model: str) -> Profile:
        """With its window, if that is published, or Ollama or the embedded server can tell."""
        # An embedded model's size shows only once it has been downloaded.
        if model not in self._listed or names.is_embedded(model):
            self._listed[model] = await to_thread.run_sync(profiles.listed, model, self._settings)
        profile = self._listed[model]
        if names.is_embedded(model) and not profile.window:
            # A model that cannot start says so when it is called, as one seat's failure.
            with suppress(UnswayedError):
                return profile.with_window(await self.embedded.window(names.split(model)[1]))
        return profile.over(await self._description(model))

    async def aclose(self) -> None:
        self._clients.clear()
        try:
            if self._providers:
                await self._providers.aclose()
        finally:
            if "embedded" in vars(self):
                await self.embedded.aclose()

    async def _description(self, model: str) -> "Features":
        """What an Ollama server says of its model. It is asked until it has answered once."""
        provider, _, name = model.partition(":")
        if provider == "ollama" and model not in self._described:
            with suppress(UnswayedError):
                address = names.address(provider, self._settings)
                async with self._opening:
                    api = await to_thread.run_sync(lambda: self._opened().ollama(address))
                if described := await api.features(name):
                    async with self._opening:
                        self._described[model] = described
                        self._clients.pop(model, None)
        return self._described.get(model, {})

    def _opened(self) -> "Providers":
        from unswayed.models.providers import Providers

        self._providers = self._providers or Providers()
        return self._providers

    async def _program(self, program: programs.Program) -> "ProgramClient":
        if program.prefix not in self._programs:
            module = await to_thread.run_sync(import_module, "unswayed.models.programs.client")
            self._programs.setdefault(program.prefix, module.ProgramClient(program, self._settings))
        return self._programs[program.prefix]

    async def _client_for(
        self, model: str, prompt: Prompt, held: AsyncExitStack
    ) -> "ProviderClient":
        if not names.is_embedded(model):
            await self._description(model)
            return await self._client(model)
        own_tokens = len(prompt.task) // 3 + prompt.max_tokens
        turn = self.embedded.turn(names.split(model)[1], prompt.shared, own_tokens)
        server = await held.enter_async_context(turn)
        client = await self._client(model, names.Address(server.url, server.key))
        return replace(client, extra_body=server.extra_body, read_ahead=server.read_ahead)

    async def _client(self, model: str, embedded: names.Address | None = None) -> "ProviderClient":
        def is_open() -> bool:
            # The embedded server has a new address each time that it starts.
            return model in self._clients and embedded in (None, self._clients[model].address)

        if not is_open():
            async with self._opening:
                if not is_open():
                    self._clients[model] = await to_thread.run_sync(self._open, model, embedded)
        return self._clients[model]

    def _open(self, model: str, address: names.Address | None) -> "ProviderClient":
        from unswayed.models.client import ProviderClient

        settings = self._settings
        provider, name = names.split(model)
        profile = profiles.of(model, settings).over(self._described.get(model, {}))
        if address is None:
            names.check(model, settings)
            address = names.address(provider, settings)
        built = self._opened().model(provider, name, address, profiles.with_room(profile))
        # Both load tables on first use, which must not happen on the event loop.
        _ = built.profile, prices.is_priced(model, settings)
        most = settings.model_concurrency or CONCURRENCIES.get(provider, CONCURRENCY)
        return ProviderClient(
            name=model,
            model=built,
            address=address,
            concurrency=self._concurrency.setdefault(provider, ConcurrencyLimit(most)),
            settings=settings,
            timeout=settings.model_timeout or TIMEOUTS.get(provider, TIMEOUT),
        )
