"""What a protocol works with: saved calls, and writes that only the run's holder may make."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Generic, TypeVar

import sqlalchemy as sa
from pydantic import BaseModel

from unswayed import traces
from unswayed.config import Config
from unswayed.errors import TooLarge, Unavailable
from unswayed.models import replies
from unswayed.models.calls import Prompt, Reply
from unswayed.models.gateway import Models
from unswayed.models.profiles import Profile
from unswayed.models.thinking import without_thinking
from unswayed.orgs.callers import Directory
from unswayed.prompts import fitting
from unswayed.runs import caps, looking, saved_calls, snapshots
from unswayed.runs.results import CallResult as CallResult
from unswayed.runs.tables import runs
from unswayed.runs.tools import Tools
from unswayed.snapshots.files import Snapshot
from unswayed.store.tenant import Tenant, Tx

T = TypeVar("T")
Shape = TypeVar("Shape", bound=BaseModel)
OnText = Callable[[str], Awaitable[None]]

_EPOCH = sa.select(runs.c.epoch).where(runs.c.id == sa.bindparam("id"))


class Lost(Exception):
    """The run was cancelled, deleted or taken over."""


class Failed(Exception):
    """The run cannot go on until someone retries it. Everyone can read the message."""


class Incomplete(Exception):
    """The run is finished but for a last part, which a retry asks for again."""


@dataclass(frozen=True)
class Question(Generic[T]):
    """What to ask at one path, and how to read the reply. `read` may raise `Unusable`."""

    path: str
    model: str
    prompt: Prompt
    read: Callable[[Reply], T]
    tries: int
    schema: dict[str, Any] | None = None
    on_text: OnText | None = None


class Run:
    def __init__(
        self,
        tx: Tx,
        row: Mapping[Any, Any],
        directory: Directory,
        tenant: Tenant,
        models: Models,
        patience: float = 0,
    ) -> None:
        self.id: str = row["id"]
        self.kind: str = row["kind"]
        self.retries: int = row["retries"]
        self.wakes: int = row["wakes"]
        self.epoch: int = row["epoch"]
        self.directory, self.tenant, self.models = directory, tenant, models
        self.settings = directory.settings
        self._patience = patience
        self._saved, self.used = saved_calls.load(tx, self.id, self.retries)
        self.file_digests = saved_calls.file_digests(tx, self.id)
        self.snapshot = snapshots.Loader(row["snapshot_id"], self.read)

    def has_asked(self, path: str) -> bool:
        """At this path, or in a step under it."""
        return any(calls for at, calls in self._saved.items() if f"{at}/".startswith(f"{path}/"))

    def is_held(self, tx: Tx) -> bool:
        return bool(tx.execute(_EPOCH, {"id": self.id}).scalar() == self.epoch)

    async def read(self, query: Callable[[Tx], T]) -> T:
        return await self._fenced(self.tenant.reading, query)

    async def write(self, change: Callable[[Tx], T]) -> T:
        return await self._fenced(self.tenant.writing, change)

    def tools(self, profile: Profile, snapshot: Snapshot | None) -> Tools | None:
        """None if there is nothing to offer, or the model takes no tools."""
        tools = Tools(snapshot, self.settings.file)
        if profile.is_program:
            tools = Tools(snapshot, Config(), as_folder=True)
        return tools if profile.uses_tools and tools.names else None

    async def ask(
        self,
        path: str,
        model: str,
        prompt: Prompt,
        shape: type[Shape],
        *,
        check: Callable[[Shape], object] | None = None,
        tries: int = 2,
        tools: Tools | None = None,
    ) -> CallResult[Shape]:
        """The saved reply at `path`, or a new one. `check` raises `Unusable` to ask again.

        With `tools` it takes up to `MOST_STEPS` steps, and each has its `tries`.
        """

        def read(reply: Reply) -> Shape:
            value = replies.parse(reply.text, shape)
            if check:
                check(value)
            return value

        return await self.answer(Question(path, model, prompt, read, tries, _schema(shape)), tools)

    async def say(
        self,
        path: str,
        model: str,
        prompt: Prompt,
        *,
        on_text: OnText | None = None,
        tries: int = 2,
        tools: Tools | None = None,
    ) -> CallResult[str]:
        """As `ask`, for prose. `on_text` hears every try as it is written, but no saved reply."""

        def read(reply: Reply) -> str:
            return replies.prose(reply.text)

        return await self.answer(Question(path, model, prompt, read, tries, None, on_text), tools)

    async def answer(self, question: Question[T], tools: Tools | None = None) -> CallResult[T]:
        if tools and not tools.as_folder:
            return await looking.answer(self, question, tools)
        path, model, prompt = question.path, question.model, question.prompt
        saved = self._saved[path]
        while True:
            result, failures = self._judge_saved(question)
            if result:
                return result
            asked = _again(prompt, failures[-1], len(saved)) if failures else prompt
            meter = saved_calls.Recorder(self, path, len(saved), model, asked)
            # Only its end shows whether a step with tools is the answer, so it is heard whole.
            on_text = None if prompt.tools else question.on_text
            try:
                fitting.must_fit(await self.models.profile(model), prompt)
                with traces.model_call(self.id, model) as record:
                    reply = await self.models.call(
                        model,
                        asked,
                        question.schema,
                        files=tools.snapshot if tools else None,
                        on_text=on_text,
                        queue=self.tenant.org,
                        meter=meter,
                    )
                    record.failed = reply.error is not None
            except caps.Refused as refusal:
                return CallResult(error=str(refusal), capped=refusal.by_cap)
            except TooLarge as refusal:
                return CallResult(error=str(refusal), too_large=True)
            saved.append(saved_calls.Saved(self.retries, reply))
            if prompt.tools and question.on_text and reply.text:
                await question.on_text(without_thinking(reply.text))

    def replayed(self, question: Question[T]) -> CallResult[T] | None:
        """What `answer` would give, if that takes no call."""
        return self._judge_saved(question)[0]

    def _judge_saved(
        self, question: Question[T]
    ) -> tuple[CallResult[T] | None, list[CallResult[T]]]:
        """The result if the saved calls settle it, and the tries that failed."""
        failures: list[CallResult[T]] = []
        for call in self._saved[question.path]:
            if call.reply is None:
                continue
            result = _judged(call.reply, question.read)
            if result.error is None:
                return result, failures
            # A failure from before the last retry no longer counts against the seat.
            if call.retry == self.retries:
                failures.append(result)
                is_final = call.reply.error and not call.reply.ask_again
                if is_final or len(failures) >= question.tries:
                    return result, failures
        return None, failures

    async def patiently(
        self, attempt: Callable[[], Awaitable[T]], is_safe: Callable[[], bool] = lambda: True
    ) -> T:
        """Waits for a database that is away, for as long as another attempt `is_safe`."""
        give_up = time.monotonic() + self._patience
        while True:
            try:
                return await attempt()
            except Unavailable:
                if not is_safe() or time.monotonic() >= give_up:
                    raise
            await asyncio.sleep(0.25)

    async def _fenced(
        self, transact: Callable[[Callable[[Tx], T]], Awaitable[T]], work: Callable[[Tx], T]
    ) -> T:
        has_begun = False

        def fenced(tx: Tx) -> T:
            nonlocal has_begun
            if not self.is_held(tx):
                raise Lost
            has_begun = True
            return work(tx)

        # Work that has begun may have been committed, which only a new claim can tell.
        return await self.patiently(lambda: transact(fenced), lambda: not has_begun)


async def together(work: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Like `gather`, but if one raises, the others stop."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(coroutine) for coroutine in work]
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [task.result() for task in tasks]


@lru_cache(256)
def _schema(shape: type[BaseModel]) -> dict[str, Any]:
    return shape.model_json_schema()


def _judged(reply: Reply, read: Callable[[Reply], T]) -> CallResult[T]:
    if reply.error:
        return CallResult(
            error=reply.error,
            quote=reply.quote,
            too_large=reply.refused == "length",
            tools_refused=reply.refused == "tools",
        )
    try:
        return CallResult(read(reply))
    except replies.Unusable as fault:
        return CallResult(
            error="The model's reply could not be used.", quote=str(fault), unusable=True
        )


def _again(prompt: Prompt, failure: CallResult[Any], number: int) -> Prompt:
    again = prompt.adding(f"Your last try failed. {failure.full_error} Try again, and be brief.")
    return replace(again, seed=None if prompt.seed is None else prompt.seed + number)
