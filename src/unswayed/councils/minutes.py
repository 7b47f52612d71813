"""Writes a running council down. News that comes close together shares one commit."""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any

from unswayed.councils import state as stored
from unswayed.councils.state import State
from unswayed.runs import service as runs
from unswayed.runs.run import Run, together
from unswayed.store.tenant import Tx

# Seconds that news may wait for more. The synthesis goes from the first to the last as it grows.
SHORTEST_WAIT, LONGEST_WAIT = 0.1, 1.0
HEAD_START = 0.015

_DELTA = "synthesis.delta"


class Minutes:
    def __init__(self, run: Run, state: State) -> None:
        self._run, self._state = run, state
        self._changed: set[str] = set()
        self._events: list[tuple[str, dict[str, Any]]] = []
        self._due = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self._turn = asyncio.Lock()
        self._first_word: float | None = None
        self._voids_draft = False

    async def during(self, work: Coroutine[Any, Any, None]) -> None:
        """Commits news as it falls due, while `work` runs."""

        async def then_stop() -> None:
            await work
            done.set()
            self._due.set()

        async def keep_up() -> None:
            while not done.is_set():
                await self._due.wait()
                await self.commit()

        done = asyncio.Event()
        await together([then_stop(), keep_up()])

    def note(self, event: str, /, **data: object) -> None:
        self._events.append((event, data))
        self._within(SHORTEST_WAIT)

    def change(self, **fields: object) -> None:
        """They are saved with the next event."""
        for name, value in fields.items():
            setattr(self._state, name, value)
        self._changed.update(fields)

    def notice(self, *notices: str | None) -> None:
        self.change(notices=list(dict.fromkeys(filter(None, [*self._state.notices, *notices]))))

    async def hear(self, text: str) -> None:
        """More of the synthesis. Its first words go out at once."""
        if self._events and self._events[-1][0] == _DELTA:
            self._events[-1][1]["text"] += text
        else:
            self._events.append((_DELTA, {"text": text}))
        if self._first_word is None:
            self._first_word = time.monotonic()
            self._due.set()
        else:
            age = time.monotonic() - self._first_word
            self._within(min(SHORTEST_WAIT + age / 10, LONGEST_WAIT))

    def void_draft(self) -> None:
        """Its words may have been thinking, so they also leave the event log."""
        self._first_word = None
        self._events = [event for event in self._events if event[0] != _DELTA]
        self._voids_draft = True

    async def close_stage(self) -> None:
        """The next calls may go out first if a replay could only agree. After a failure it might
        not, since a retry asks again."""
        state = self._state
        if any(a.error for a in state.answers) or any(b.error for b in state.ballots):
            await self.commit()
        else:
            asyncio.get_running_loop().call_later(HEAD_START, self._due.set)

    async def commit(self) -> None:
        async with self._turn:
            if self._timer:
                self._timer.cancel()
            self._due.clear()
            columns, events = self._state.model_dump(include=self._changed), self._events
            self._timer, self._changed, self._events = None, set(), []
            voids_draft, self._voids_draft = self._voids_draft, False

            def write(tx: Tx) -> None:
                if voids_draft:
                    runs.forget_draft(tx, self._state.id)
                if columns:
                    stored.save(tx, self._state.id, columns)
                for name, data in events:
                    tx.emit(name, self._state.id, **data)

            if columns or events:
                await self._run.write(write)

    def _within(self, seconds: float) -> None:
        self._timer = self._timer or asyncio.get_running_loop().call_later(seconds, self._due.set)
