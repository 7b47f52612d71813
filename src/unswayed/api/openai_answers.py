"""What a chat completion says: a council as one message, or the reply to a task."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from unswayed import reports
from unswayed.api import openai_retries
from unswayed.councils import service as councils
from unswayed.councils import tasks
from unswayed.councils.resources import Council
from unswayed.errors import Forbidden, Unavailable, UnswayedError
from unswayed.models.gateway import Models
from unswayed.orgs.callers import Caller
from unswayed.reports import as_chat
from unswayed.reports.outline import Report
from unswayed.runs.resources import Usage
from unswayed.store.resources import Event
from unswayed.store.stamps import now

STARTS_AGAIN = "\n\n> The text above does not count. The synthesis starts again.\n\n"


class NoAnswer(UnswayedError):
    status = 502


class TaskAnswer:
    def __init__(self, caller: Caller, models: Models, task: tasks.Task) -> None:
        self.id, self.created_at, self.usage = task.id, now(), Usage()
        self._caller, self._models, self._task = caller, models, task

    async def whole(self) -> str:
        reply, self.usage = await tasks.perform(self._caller, self._models, self._task)
        if reply.value is None:
            raise (Forbidden if reply.capped else NoAnswer)(reply.full_error)
        return reply.value

    async def pieces(self) -> AsyncGenerator[str]:
        yield await self.whole()

    def mark_unanswered(self) -> None:
        """Nothing is kept for a retry to join."""


class CouncilAnswer:
    """Its notices, the synthesis, and what no strategy may leave out."""

    def __init__(self, caller: Caller, council: Council, events: AsyncGenerator[Event]) -> None:
        self.council, self.id, self.created_at = council, council.id, council.created_at
        self._caller, self._events = caller, events

    @property
    def usage(self) -> Usage:
        return self.council.usage

    def mark_unanswered(self) -> None:
        openai_retries.mark(self._caller, self.id, unanswered=True)

    async def whole(self) -> str:
        async for _ in self._drafts():
            pass
        report = self._report()
        return "".join([*as_chat.notices(report), as_chat.answer(report), as_chat.appendix(report)])

    async def pieces(self) -> AsyncGenerator[str]:
        """Streams the answer. Sent text cannot be taken back, so a note marks a try that failed."""
        sent = ""
        told: list[str] = []
        async with aclosing(self._drafts()) as drafts:
            async for draft in drafts:
                if not sent:
                    told = as_chat.notices(reports.of(await self._read()))
                    yield "".join(told)
                yield draft[len(sent) :] if draft.startswith(sent) else STARTS_AGAIN + draft
                sent = draft
        report = self._report()
        text = as_chat.answer(report)
        later = "".join(notice for notice in as_chat.notices(report) if notice not in told)
        if not sent:
            yield later + text
        else:
            yield text[len(sent) :] if text.startswith(sent.strip()) else STARTS_AGAIN + text
            yield f"\n\n{later}".rstrip()
        yield as_chat.appendix(report)

    async def _drafts(self) -> AsyncGenerator[str]:
        """The synthesis so far, each time that it grows, until the council ends."""
        draft = self.council.draft or ""
        async with aclosing(self._events) as events:
            while self.council.status == "running":
                event = await anext(events, None)
                if event is None:
                    raise Unavailable("The server is stopping, or the key was revoked. Ask again.")
                if event.name == "synthesis.started":
                    draft = ""
                elif event.name == "synthesis.delta":
                    draft += event.data["text"]
                    if draft.strip():
                        yield draft.lstrip()
                elif event.name.startswith("council."):
                    self.council = await self._read()

    async def _read(self) -> Council:
        return await asyncio.to_thread(councils.get, self._caller, self.council.id)

    def _report(self) -> Report:
        council = self.council
        if council.status != "finished":
            causes = " ".join(filter(None, [council.error, *council.notices]))
            raise NoAnswer(f"Council {council.id} gave no answer. {causes}")
        return reports.of(council)
