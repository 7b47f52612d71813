"""The organisation's events, as far as one reader may see them. Every stream reads these."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

import sqlalchemy as sa

from unswayed.errors import NotFound
from unswayed.orgs.callers import Caller
from unswayed.orgs.resources import Agent
from unswayed.runs import visibility
from unswayed.runs.resources import Ownership
from unswayed.runs.tables import runs
from unswayed.store.resources import Event
from unswayed.store.tables import events
from unswayed.store.tenant import Tx

_REMEMBERED_SUBJECTS = 1000
_SUBJECT = sa.bindparam("subject", type_=sa.Text)
_OWNERSHIP = sa.select(*runs.c["created_by", "project_id"]).where(runs.c.id == _SUBJECT)
_DELETION = sa.select(events.c.data).where(
    events.c.subject == _SUBJECT, events.c.name.endswith(".deleted")
)


async def follow(caller: Caller, subject: str | None, after: int) -> AsyncGenerator[Event]:
    """Raises `NotFound` once the subject is out of the caller's sight."""
    is_seen: dict[str, bool] = {}
    async with aclosing(caller.tenant.feed.follow(subject, after)) as log:
        async for event in log:
            about = event.subject
            if about not in is_seen or event.name.endswith(".moved"):
                if len(is_seen) >= _REMEMBERED_SUBJECTS:
                    is_seen.clear()
                is_seen[about] = await caller.tenant.reading(partial(_sees, caller.agent, about))
            if is_seen[about]:
                yield event
            elif subject:
                raise NotFound(f"There is no proposal, debate or council {subject!r}.")


def _sees(reader: Agent, subject: str, tx: Tx) -> bool:
    key = {"subject": subject}
    found = tx.execute(_OWNERSHIP, key).mappings().first() or tx.execute(_DELETION, key).scalar()
    # Other subjects, such as agents and projects, are the whole organisation's.
    return not found or "created_by" not in found or visibility.may_see(reader, Ownership(**found))
