"""Passes the synthesis on as it is written, without thinking that has no opening tag."""

import sqlalchemy as sa

from unswayed.councils.minutes import Minutes
from unswayed.councils.tables import councils
from unswayed.models.thinking import CLOSING_TAG, answer_start
from unswayed.runs.tables import calls
from unswayed.store.tables import events
from unswayed.store.tenant import Tx

# How many of the councils that a model chaired are searched for this habit.
RECENT_COUNCILS = 20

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


class Draft:
    """One model's tries at the synthesis. With `holds_back`, nothing goes out before the tag."""

    def __init__(self, minutes: Minutes, *, holds_back: bool, chair: str, strategy: str) -> None:
        self._minutes, self._holds_back = minutes, holds_back
        self._heading = {"chair": chair, "strategy": strategy}
        self._heard = self._sent = ""
        self._start = 0

    def begin(self) -> None:
        """Voids all that went out before."""
        self._sent = ""
        self._minutes.void_draft()
        self._minutes.note("synthesis.started", **self._heading)

    def try_again(self) -> None:
        self._heard, self._start = "", 0
        if self._sent:
            self.begin()

    async def hear(self, delta: str) -> None:
        self._heard += delta
        # What follows a tag tells whether it is only quoted, so this waits for the line to end.
        line = self._heard[: -len(delta)].rpartition("\n")[2] + delta
        if not self._start and CLOSING_TAG in line.rpartition("\n")[0]:
            self._start = answer_start(self._heard.rpartition("\n")[0])
            self._holds_back |= bool(self._start)
        if self._start or not self._holds_back:
            await self._show(self._heard[self._start :].lstrip())

    async def finish(self, synthesis: str) -> None:
        """A saved reply is not streamed, and thinking may show only now for what it was."""
        if self._sent.strip() != synthesis:
            await self._show(synthesis)

    async def _show(self, text: str) -> None:
        if not text.startswith(self._sent):
            self.begin()
        more, self._sent = text[len(self._sent) :], text
        if more:
            await self._minutes.hear(more)
