"""Passes the synthesis on as it is written, without thinking that has no opening tag."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import sqlalchemy as sa

from unswayed.councils.tables import councils
from unswayed.models.thinking import CLOSING_TAG, answer_start
from unswayed.runs import service as runs
from unswayed.runs.run import CallResult, Run, together
from unswayed.runs.tables import calls
from unswayed.store.tables import events
from unswayed.store.tenant import Tx

# How many of the councils that a model chaired are searched for this habit.
RECENT_COUNCILS = 20
# Seconds between two deltas. It goes from the first to the last as the synthesis grows.
SHORTEST_PAUSE, LONGEST_PAUSE = 0.1, 1.0

_MODEL = sa.bindparam("model", type_=sa.Text)
_CHAIRED = (
    sa.select(councils.c.id)
    .where(councils.c.chair == _MODEL)
    .order_by(councils.c.id.desc())
    .limit(RECENT_COUNCILS)
)
_TAGGED_REPLIES = sa.select(calls.c.text).where(
    (calls.c.run_id == sa.bindparam("council")) | calls.c.run_id.in_(_CHAIRED),
    calls.c.model == _MODEL,
    calls.c.text.contains(CLOSING_TAG),
)
_WRITING = (
    sa.select(*events.c["subject", "name", "data"])
    .where(events.c.subject.in_(sa.bindparam("ids", type_=sa.Text, expanding=True)))
    .where(events.c.name.startswith("synthesis."))
    .order_by(events.c.id)
)


def omits_opening_tag(tx: Tx, model: str, council: str) -> bool:
    """Whether a saved reply shows that the model starts to think with no tag."""
    replies = tx.execute(_TAGGED_REPLIES, {"model": model, "council": council}).scalars()
    return any(map(answer_start, replies.all()))


def so_far(tx: Tx, ids: list[str]) -> dict[str, str]:
    """The text of each synthesis that is being written, from its events."""
    drafts: dict[str, str] = {}
    for id, name, data in tx.execute(_WRITING, {"ids": ids}) if ids else ():
        if name == "synthesis.delta":
            drafts[id] = drafts.get(id, "") + data["text"]
        else:
            drafts.pop(id, None)
    return drafts


class SynthesisStream:
    """One model's tries at the synthesis. With `holds_back`, nothing goes out before the tag."""

    def __init__(self, run: Run, *, holds_back: bool, chair: str, strategy: str) -> None:
        self._run, self._holds_back = run, holds_back
        self._heading = {"chair": chair, "strategy": strategy}
        self._heard = self._sent = ""
        self._start = 0
        self._changed = asyncio.Event()

    def begin(self, tx: Tx) -> None:
        """Voids all that went out before. It may have been thinking, so it leaves the log too."""
        self._sent = ""
        runs.forget_draft(tx, self._run.id)
        tx.emit("synthesis.started", self._run.id, **self._heading)

    async def stream(self, call: Callable[[], Awaitable[CallResult[str]]]) -> CallResult[str]:
        """Makes one try, which tells `hear` its words, and meanwhile writes those as deltas."""
        self._heard, self._start = "", 0
        if self._sent:
            await self._run.write(self.begin)
        has_ended, reply = asyncio.Event(), CallResult[str]()

        async def wait_for_reply() -> None:
            nonlocal reply
            reply = await call()
            has_ended.set()
            self._changed.set()

        await together([wait_for_reply(), self._keep_up(has_ended)])
        return reply

    async def hear(self, delta: str) -> None:
        self._heard += delta
        # What follows a tag tells whether it is only quoted, so this waits for the line to end.
        line = self._heard[: -len(delta)].rpartition("\n")[2] + delta
        if not self._start and CLOSING_TAG in line.rpartition("\n")[0]:
            self._start = answer_start(self._heard.rpartition("\n")[0])
            self._holds_back |= bool(self._start)
        if self._start or not self._holds_back:
            self._changed.set()

    def finish(self, tx: Tx, synthesis: str) -> None:
        """Sends the final text if it differs: it was a saved reply, or thinking was taken out."""
        if self._sent.strip() != synthesis:
            self._send(tx, synthesis)
        tx.emit("synthesis.finished", self._run.id, **self._heading)

    async def _keep_up(self, has_ended: asyncio.Event) -> None:
        """The first words go out at once, and later ones in ever larger pieces."""
        await self._changed.wait()
        began = time.monotonic()
        while not has_ended.is_set():
            self._changed.clear()
            await self._run.write(partial(self._send, text=self._heard[self._start :].lstrip()))
            pause = min(SHORTEST_PAUSE + (time.monotonic() - began) / 10, LONGEST_PAUSE)
            with suppress(TimeoutError):
                await asyncio.wait_for(has_ended.wait(), pause)
            await self._changed.wait()
        self._changed.clear()

    def _send(self, tx: Tx, text: str) -> None:
        if not text.startswith(self._sent):
            self.begin(tx)
        more, self._sent = text[len(self._sent) :], text
        if more:
            tx.emit("synthesis.delta", self._run.id, text=more)
