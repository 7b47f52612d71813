"""A compatible server at a private address that bills each call, and a model that can be held."""

import asyncio
import json
import threading

from tests.compatibility.sample import everyone
from tests.standins.loopback import event
from tests.standins.openai import OpenAIStandIn


class Proxy(OpenAIStandIn):
    # US dollars for each call, or None to report none.
    cost = 0.1
    counts_tokens = True
    repeats_usage = False

    def usage(self, answer, request):
        if not self.counts_tokens:
            return None
        return super().usage(answer, request) | ({} if self.cost is None else {"cost": self.cost})

    def events(self, answer, request):
        for chunk in super().events(answer, request):
            if self.repeats_usage and b"[DONE]" not in chunk:
                usage = {"usage": self.usage(answer, request)}
                chunk = event(json.loads(chunk.removeprefix(b"data: ")) | usage)
            yield chunk


class Held:
    def __init__(self):
        self.released = threading.Event()

    async def __call__(self, request):
        while not self.released.is_set():
            await asyncio.sleep(0.01)
        return everyone(request)
