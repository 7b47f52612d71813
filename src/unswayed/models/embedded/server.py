"""One running model, and the queue for its slots."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import httpx2

from unswayed.errors import Unavailable
from unswayed.models.embedded import slots
from unswayed.models.embedded.process import Process

_TASK = "\ue000task\ue000"


@dataclass(frozen=True)
class Turn:
    """Where to send one chat request, whose system message is the shared text."""

    url: str
    key: str = field(repr=False)
    window: int
    extra_body: dict[str, Any]
    # Tokens of the shared text that were read for this call. Its reply counts them as cached.
    read_ahead: int


class Server:
    def __init__(self, process: Process, http: httpx2.AsyncClient, window: int) -> None:
        self.process, self.window = process, window
        self._http = http
        self._slots = slots.Slots(window)
        self._changed = asyncio.Event()
        self._reading = asyncio.Lock()
        self._waiting: list[str] = []

    @classmethod
    async def start(cls, path: Path, template: str, window: int) -> Self:
        try:
            process = Process()
        except OSError as error:
            raise Unavailable(
                f"The embedded model could not start: {error.strerror}. "
                "Check that the temporary folder can be written and has room."
            ) from error
        try:
            address = await process.load(path, template=template, window=window, slots=slots.COUNT)
            http = httpx2.AsyncClient(
                base_url=address,
                headers={"Authorization": f"Bearer {process.key}"},
                timeout=None,
                trust_env=False,
                verify=False,  # Plain HTTP, so no certificates need loading.
                limits=httpx2.Limits(max_keepalive_connections=0),
            )
            served = (await http.get("/props")).json()["default_generation_settings"]
        except BaseException:
            process.stop()
            raise
        return cls(process, http, served["n_ctx"])

    async def stop(self) -> None:
        self.process.stop()
        await self._http.aclose()

    @asynccontextmanager
    async def turn(self, text: str, own_tokens: int) -> AsyncIterator[Turn]:
        self._waiting.append(text)
        try:
            slot, read = await self._admit(text, own_tokens)
        except httpx2.TransportError as error:
            raise Unavailable(
                "The embedded model stopped, perhaps for lack of memory. Try again to restart it."
            ) from error
        finally:
            self._waiting.remove(text)
        try:
            url = str(self._http.base_url.join("/v1"))
            body = {"id_slot": slot.number, "cache_prompt": True}
            yield Turn(url, self.process.key, self.window, body, read)
        finally:
            self._release(slot)

    async def _admit(self, text: str, own_tokens: int) -> tuple[slots.Slot, int]:
        tokens = await self._tokenize(text) if text else []
        while True:
            async with self._reading:
                if plan := self._slots.admit(text, len(tokens) + own_tokens):
                    try:
                        read = await self._prepare(plan, tokens)
                        others = self._waiting.count(text) - 1 if plan.slot.ready else 0
                        for copy in self._slots.share(plan.slot, others):
                            await self._prepare(copy, tokens)
                    except BaseException:
                        self._release(plan.slot)
                        raise
                    return plan.slot, read
                changed = self._changed
            await changed.wait()

    def _release(self, slot: slots.Slot) -> None:
        slot.busy = False
        self._changed.set()
        self._changed = asyncio.Event()

    async def _tokenize(self, text: str) -> list[int]:
        """The tokens that come before the task. None, if the server objects: the call will too."""
        messages = [{"role": "system", "content": text}, {"role": "user", "content": _TASK}]
        with suppress(httpx2.HTTPStatusError):
            whole = await self._post("/apply-template", messages=messages)
            start = whole["prompt"].rpartition(_TASK)[0]
            return list((await self._post("/tokenize", content=start, add_special=True))["tokens"])
        return []

    async def _prepare(self, plan: slots.Plan, tokens: list[int]) -> int:
        """Carry out the plan, and say how many tokens were read. A refusal costs only time."""
        slot, source, read = plan.slot, plan.source, 0
        with suppress(httpx2.HTTPStatusError):
            for erased in plan.erase:
                await self._post(f"/slots/{erased.number}?action=erase")
            if source:
                await self._duplicate(source, slot)
                slot.ready = source.ready and source.text == slot.text
            if not slot.ready and 0 < len(tokens) < self.window:
                done = await self._post(
                    "/completion", prompt=tokens, id_slot=slot.number, n_predict=0
                )
                slot.ready, read = True, done["timings"]["prompt_n"]
        return read

    async def _duplicate(self, source: slots.Slot, target: slots.Slot) -> None:
        try:
            await self._post(f"/slots/{source.number}?action=save", filename="slot")
            await self._post(f"/slots/{target.number}?action=restore", filename="slot")
        finally:
            (self.process.scratch / "slot").unlink(missing_ok=True)

    async def _post(self, route: str, **body: Any) -> Any:
        return (await self._http.post(route, json=body)).raise_for_status().json()
