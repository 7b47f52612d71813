"""A page's one stream. It says only that something changed, and the page then reads itself again.

So a live page and a fresh one are the same page, and the seal has no second way to guard.
"""

from collections.abc import AsyncIterable
from contextlib import aclosing
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.sse import EventSourceResponse, ServerSentEvent

from unswayed.api import streams
from unswayed.api.events import LAST_ID
from unswayed.orgs import keys
from unswayed.pages.visits import Visit
from unswayed.store.resources import Event

router = APIRouter()

# What the navigation shows: the count of escalations, and the reader's role.
_ON_EVERY_PAGE = (
    *("proposal.escalated", "proposal.resolved", "proposal.deleted"),
    *("round.started", "agent.changed"),
)
_ONLY_ON_ITS_OWN_PAGE = ("persona.typing", "persona.skipped", "line.", "candidate.", "synthesis.")


@router.get("/live", response_class=EventSourceResponse)
async def follow_page(
    visit: Visit, subject: str = "", after: Annotated[int, Query(ge=0, le=LAST_ID)] = 0
) -> AsyncIterable[ServerSentEvent]:
    def recheck() -> None:
        keys.identify(visit.me.directory, visit.secret, visit.kind)

    async with aclosing(streams.follow(visit.request, visit.me, recheck, None, after)) as events:
        async for event in events:
            if _shows(event, subject):
                yield ServerSentEvent(id=str(event.id), raw_data=event.name)


def _shows(event: Event, subject: str) -> bool:
    if subject:
        return event.subject == subject or event.name in _ON_EVERY_PAGE
    return not event.name.startswith(_ONLY_ON_ITS_OWN_PAGE)
