"""The organisation's events, as far as one reader may see them. Every stream reads these."""

import math
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial
from typing import NamedTuple

import sqlalchemy as sa

from unswayed.errors import NotFound
from unswayed.orgs.callers import Caller
from unswayed.orgs.resources import Agent
from unswayed.orgs.tables import projects
from unswayed.runs import visibility
from unswayed.runs.resources import Ownership
from unswayed.runs.tables import runs
from unswayed.store.resources import Event
from unswayed.store.tables import events
from unswayed.store.tenant import Tx

_REMEMBERED_SUBJECTS = 1000
_SUBJECT = sa.bindparam("subject", type_=sa.Text)
_OWNERSHIP = sa.select(*runs.c["created_by", "project_id"]).where(runs.c.id == _SUBJECT)
_PROJECT = sa.select(projects.c.id).where(projects.c.id == _SUBJECT)
_DELETION = sa.select(events.c.data).where(
    events.c.subject == _SUBJECT, events.c.name.endswith(".deleted")
)


async def follow(caller: Caller, subject: str | None, after: int) -> AsyncGenerator[Event]:
    """Raises `NotFound` once the subject is out of the caller's sight."""
    sight: dict[str, _Sight] = {}
    async with aclosing(caller.tenant.feed.follow(subject, after)) as log:
        async for event in log:
            about = event.subject
            if about not in sight or event.id > sight[about].until or event.name.endswith(".moved"):
                if len(sight) >= _REMEMBERED_SUBJECTS:
                    sight.clear()
                sight[about] = await caller.tenant.reading(partial(_sight, caller.agent, about))
            if sight[about].is_seen:
                yield event
            elif subject:
                raise NotFound(f"There is no proposal, debate or council {subject!r}.")


class _Sight(NamedTuple):
    is_seen: bool
    # The last event that it holds for. A project's members may change before the next.
    until: float = math.inf


def _sight(reader: Agent, subject: str, tx: Tx) -> _Sight:
    key = {"subject": subject}
    found = tx.execute(_OWNERSHIP, key).mappings().first() or tx.execute(_DELETION, key).scalar()
    if found and "created_by" in found:
        of = Ownership(**found)
    elif reader.role != "admin" and tx.execute(_PROJECT, key).first():
        of = Ownership(created_by="", project_id=subject)
    else:
        # Other subjects, such as agents, are the whole organisation's.
        return _Sight(True)
    is_seen = visibility.may_see(tx, reader, of)
    return _Sight(is_seen, tx.last_event()) if of.project_id else _Sight(is_seen)
