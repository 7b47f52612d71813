"""Seats on one model pay for their shared text once, where the provider caches what is marked."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from pydantic_ai.settings import CacheSetting

from unswayed.models.calls import Prompt, estimate_tokens
from unswayed.models.features import Features

# In tokens. Most models cache nothing shorter.
WORTH_WAITING_FOR = 1024
LONGEST_WAIT = 60.0


def setting(profile: Features, prompt: Prompt) -> CacheSetting | None:
    """A write costs more than a plain read, so a task is marked only if later steps repeat it."""
    if not profile.get("supports_cache") or not profile.get("supports_system_role", True):
        return None
    if prompt.tools:
        return True
    return {"messages": False} if prompt.shared else None


class CacheWrites:
    """An entry can be read once the reply that writes it has begun. Calls sent before then miss."""

    def __init__(self) -> None:
        self._writing: dict[str, asyncio.Event] = {}

    @asynccontextmanager
    async def turn(self, profile: Features, prompt: Prompt) -> AsyncIterator[asyncio.Event | None]:
        """The first call gets an event to set as its reply begins, and the others wait for it."""
        shared = prompt.shared
        if not setting(profile, prompt) or estimate_tokens(shared) < WORTH_WAITING_FOR:
            yield None
        elif written := self._writing.get(shared):
            with suppress(TimeoutError):
                await asyncio.wait_for(written.wait(), LONGEST_WAIT)
            yield None
        else:
            written = self._writing[shared] = asyncio.Event()
            try:
                yield written
            finally:
                self._writing.pop(shared).set()
