from collections.abc import AsyncIterable
from contextlib import aclosing
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query, Request
from fastapi.sse import EventSourceResponse, ServerSentEvent

from unswayed.api import streams
from unswayed.api.access import Key, Me
from unswayed.orgs import keys
from unswayed.runs import service as runs

router = APIRouter(prefix="/api/events", tags=["events"])

LAST_ID = 2**63 - 1


def _subject(me: Me, subject: str | None = None) -> str | None:
    """A dependency, since a refusal from inside the stream would only break the connection."""
    return runs.get(me, subject).id if subject else None


@router.get("", response_class=EventSourceResponse)
async def follow_events(
    request: Request,
    me: Me,
    key: Key,
    subject: Annotated[str | None, Depends(_subject)],
    after: Annotated[int, Query(ge=0, le=LAST_ID)] = 0,
    last_event_id: Annotated[int | None, Header(ge=0, le=LAST_ID)] = None,
) -> AsyncIterable[ServerSentEvent]:
    """Replays the events of a proposal, debate or council, or of the organisation, then follows."""
    cursor = after if last_event_id is None else last_event_id
    events = streams.follow(
        request, me, lambda: keys.identify(me.directory, key or ""), subject, cursor
    )
    async with aclosing(events):
        async for event in events:
            yield ServerSentEvent(id=str(event.id), event=event.name, data=event)
