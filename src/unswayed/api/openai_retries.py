"""Tells a retry from a question that is asked again, so that only the second pays for a council."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa

from unswayed.api.tables import completions
from unswayed.councils import service as councils
from unswayed.councils.resources import Council, NewCouncil
from unswayed.orgs.callers import Caller
from unswayed.runs import service as runs
from unswayed.runs.resources import Retry, RunStatus
from unswayed.store.tables import events
from unswayed.store.tenant import Tx

# How long after a council's end a retry may still come.
PATIENCE = timedelta(minutes=5)


@dataclass(frozen=True)
class Attempt:
    key: str | None
    # Only OpenAI's own libraries say whether a request is a retry.
    is_retry: bool | None

    @classmethod
    def of(cls, headers: Mapping[str, str]) -> "Attempt":
        retries = headers.get("x-stainless-retry-count")
        return cls(headers.get("idempotency-key"), None if retries is None else retries != "0")

    def continues(self, status: RunStatus, idle: timedelta, *, unanswered: bool) -> bool:
        """Whether this request should join an earlier council with the same question."""
        if self.key:
            return True
        if status == "running":
            return unanswered or self.is_retry is not False
        return idle < PATIENCE and (bool(self.is_retry) or (unanswered and status != "cancelled"))


class _Repeated(Exception):
    pass


def start_or_join(caller: Caller, new: NewCouncil, attempt: Attempt) -> Council:
    asked = json.dumps([caller.agent.id, attempt.key, new.model_dump()])
    fingerprint = hashlib.sha256(asked.encode()).hexdigest()

    def record(tx: Tx, id: str) -> None:
        if earlier := _continued(tx, fingerprint, attempt):
            raise _Repeated(earlier)
        tx.execute(completions.insert().values(id=id, fingerprint=fingerprint, unanswered=False))

    try:
        return councils.start(caller, new, record)
    except _Repeated as repeated:
        id = str(repeated)
    mark(caller, id, unanswered=False)
    # An automatic retry hears of a failure. Any other has the council go on from its saved calls.
    if runs.get(caller, id).status == "failed" and not attempt.is_retry:
        runs.retry(caller, id, Retry())
    return councils.get(caller, id)


def mark(caller: Caller, id: str, *, unanswered: bool) -> None:
    with caller.tenant.write() as tx:
        tx.execute(completions.update().where(completions.c.id == id).values(unanswered=unanswered))


def _continued(tx: Tx, fingerprint: str, attempt: Attempt) -> str | None:
    alike = sa.select(completions).where(completions.c.fingerprint == fingerprint)
    newest = tx.execute(alike.order_by(completions.c.id.desc()).limit(20)).all()
    for row in sorted(newest, key=lambda row: not row.unanswered):
        run = runs.find(tx, row.id)
        last_at = tx.execute(
            sa.select(events.c.at).where(events.c.id == run.last_event)
        ).scalar_one()
        if attempt.continues(run.status, tx.now - last_at, unanswered=row.unanswered):
            return run.id
    return None
