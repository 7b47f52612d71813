"""Seats on one model pay for their shared text once, where the provider caches what is marked."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from pydantic_ai.settings import CacheSetting

from unswayed.models.calls import Prompt, estimate_tokens
from unswayed.models.features import Features

# In tokens. Most models cache nothing shorter.
WORTH_WAITING_FOR = 1024
# In seconds. No provider drops an entry sooner than five minutes after its last use.
LONGEST_WAIT, KEPT_FOR = 60.0, 300.0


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
        # For each start of a request: whether it can be read yet, and when it was last sent.
        self._entries: dict[int, tuple[asyncio.Event, float]] = {}

    @asynccontextmanager
    async def turn(
        self, profile: Features, prompt: Prompt, schema: dict[str, Any] | None
    ) -> AsyncIterator[asyncio.Event | None]:
        """The first call gets an event to set as its reply begins, and the others wait for it."""
        if not setting(profile, prompt) or estimate_tokens(prompt.shared) < WORTH_WAITING_FOR:
            yield None
            return
        # Providers put the tools and the schema before the text.
        key = hash((prompt.shared, repr(prompt.tools), json.dumps(schema)))
        now = time.monotonic()
        self._entries = {
            k: entry for k, entry in self._entries.items() if now - entry[1] < KEPT_FOR
        }
        is_first = key not in self._entries
        written = asyncio.Event() if is_first else self._entries[key][0]
        self._entries[key] = written, now
        if not is_first:
            with suppress(TimeoutError):
                await asyncio.wait_for(written.wait(), LONGEST_WAIT)
        try:
            yield written if is_first else None
        finally:
            written.set()
