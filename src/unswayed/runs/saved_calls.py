"""A call is saved as it leaves, and again with its reply. So one that is stopped still counts."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import TYPE_CHECKING

import sqlalchemy as sa

from unswayed.attachments import service as attachments
from unswayed.models import prices
from unswayed.models.calls import Meter, Prompt, Reply
from unswayed.orgs import spend
from unswayed.orgs.resources import Org
from unswayed.prompts import fences
from unswayed.runs import caps
from unswayed.runs.tables import calls, lookups, texts
from unswayed.store.tenant import Tx

if TYPE_CHECKING:
    from unswayed.runs.run import Run

# In characters. A shorter text is not worth a row of its own.
_SHORTEST_PIECE, _LONGEST_PIECE = 200, 4096

# How often a call that is held back by the budget looks again.
WAIT_SECONDS = 0.5

_REPLY = [calls.c[field.name] for field in fields(Reply)]
_SAVED = (
    sa.select(*calls.c["path", "retry", "charged", "open_in"], *_REPLY)
    .where(calls.c.run_id == sa.bindparam("id"))
    .order_by(calls.c.number)
)
_THIS = (
    calls.c.run_id == sa.bindparam("run"),
    calls.c.path == sa.bindparam("at_path"),
    calls.c.number == sa.bindparam("at_number"),
)
_KEPT = sa.select(texts.c.digest).where(
    texts.c.run_id == sa.bindparam("run"), texts.c.digest.in_(sa.bindparam("these", expanding=True))
)
_KEEP = texts.insert()
_OPEN, _CLOSE, _DROP = calls.insert(), calls.update().where(*_THIS), calls.delete().where(*_THIS)


@dataclass(frozen=True)
class Saved:
    retry: int
    # None if the call was stopped.
    reply: Reply | None


def load(tx: Tx, run: str, retries: int) -> tuple[dict[str, list[Saved]], caps.Used]:
    """By path, in the order in which they were made."""
    saved, used = defaultdict(list), caps.Used()
    for path, retry, charged, open_in, *columns in tx.execute(_SAVED, {"id": run}):
        has_ended = open_in is None
        saved[path].append(Saved(retry, Reply(*columns) if has_ended else None))
        used.calls += has_ended and retry == retries
        used.dollars += charged
    return saved, used


def file_digests(tx: Tx, run: str) -> set[str]:
    return {_digest(file.text) for file in attachments.texts(tx, run)}


def lookup(tx: Tx, run: str, path: str, number: int) -> tuple[str, bool] | None:
    """What a tool returned, and whether it failed."""
    this = (lookups.c.run_id == run, lookups.c.path == path, lookups.c.number == number)
    if (row := tx.execute(sa.select(lookups).where(*this)).first()) is None:
        return None
    found = tx.execute(_KEPT.add_columns(texts.c.text), {"run": run, "these": row.digests})
    pieces = {piece.digest: piece.text for piece in found}
    return "".join(pieces[digest] for digest in row.digests), row.failed


def save_lookup(tx: Tx, run: str, path: str, number: int, text: str, failed: bool) -> None:
    """In the same pieces as the prompts that will hold it, so it is stored once."""
    pieces = list(_cut(text))
    _keep_once(tx, run, dict(pieces))
    key = {"run_id": run, "path": path, "number": number}
    tx.execute(lookups.insert(), key | {"failed": failed, "digests": [one for one, _ in pieces]})


@dataclass
class Recorder(Meter):
    """Checks one call of a run as it leaves, saves it, and charges for it."""

    run: "Run"
    path: str
    number: int
    model: str
    prompt: Prompt
    _charged: float = 0

    async def start(self) -> None:
        run, settings = self.run, self.run.settings
        at_most = prices.forecast(self.model, settings, self.prompt.tokens, self.prompt.max_tokens)
        estimate = prices.forecast(self.model, settings, self.prompt.tokens, 0) or 0
        stopped = Reply(error="It was stopped.", cost=prices.if_unreported(self.model, settings))
        messages = []
        new: dict[str, str] = {}
        for message in self.prompt.messages if self._keeps_text else ():
            pieces = list(_pieces(message.text, run.file_digests))
            messages.append([message.role, *(digest for digest, _ in pieces)])
            new |= {digest: text for digest, text in pieces if digest not in run.file_digests}
        row = vars(stopped) | {
            "run_id": run.id,
            "path": self.path,
            "number": self.number,
            "stage": "/".join(self.path.split("/")[:2]),
            "retry": run.retries,
            "model": self.model,
            "charged": estimate,
            "open_in": run.epoch,
            "messages": messages,
        }

        def leave(org: Org, tx: Tx) -> bool:
            caps.check(tx, run.id, run.used, org, run.directory, self.model)
            if caps.must_wait(tx, org, self.model, at_most):
                return False
            tx.execute(_OPEN, row | {"at": tx.now})
            _keep_once(tx, run.id, new)
            self._charge(tx, estimate)
            run.used.calls += 1
            return True

        find_org = partial(run.directory.current_org, run.tenant.org)
        while not await run.write(partial(leave, await run.patiently(find_org))):
            await asyncio.sleep(WAIT_SECONDS)

    async def finish(self, reply: Reply) -> None:
        if not self._keeps_text:
            reply = replace(reply, text="", quote=None, tool_calls=None)
        charged = self._charged if reply.cost is None else reply.cost
        shows_pricing = not reply.error and not prices.is_free(self.model, self.run.settings)

        def close(tx: Tx) -> None:
            ended = {"charged": charged, "open_in": None, "at": tx.now}
            tx.execute(_CLOSE, self._key | vars(reply) | ended)
            self._charge(tx, charged)
            if shows_pricing:
                spend.note_cost(tx, self.model, reply.cost)

        await self.run.write(close)

    async def withdraw(self) -> None:
        def drop(tx: Tx) -> None:
            tx.execute(_DROP, self._key)
            self._charge(tx, 0)
            self.run.used.calls -= 1

        await self.run.write(drop)

    @property
    def _keeps_text(self) -> bool:
        """A task is never resumed, and must leave none of a chat behind, even after a crash."""
        return self.run.kind != "task"

    @property
    def _key(self) -> dict[str, object]:
        return {"run": self.run.id, "at_path": self.path, "at_number": self.number}

    def _charge(self, tx: Tx, dollars: float) -> None:
        if more := dollars - self._charged:
            spend.add(tx, more)
            self.run.used.dollars += more
            self._charged = dollars


def _pieces(message: str, files: set[str]) -> Iterator[tuple[str, str]]:
    """With their digests. A long text is cut by length, so a growing chat repeats only its end."""
    for text in fences.split(message, _SHORTEST_PIECE):
        if (digest := _digest(text)) in files:
            yield digest, text
        else:
            yield from _cut(text)


def _cut(text: str) -> Iterator[tuple[str, str]]:
    for start in range(0, len(text), _LONGEST_PIECE):
        piece = text[start : start + _LONGEST_PIECE]
        yield _digest(piece), piece


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _keep_once(tx: Tx, run: str, by_digest: dict[str, str]) -> None:
    kept = set(tx.execute(_KEPT, {"run": run, "these": list(by_digest)}).scalars())
    new = [{"run_id": run, "digest": d, "text": by_digest[d]} for d in by_digest.keys() - kept]
    if new:
        tx.execute(_KEEP, new)
