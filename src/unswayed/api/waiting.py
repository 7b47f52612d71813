"""Holding a request for a list until the list has something in it."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from typing import Annotated, TypeVar

from fastapi import Query, Request

from unswayed.api.access import address_of, gate_of
from unswayed.orgs.callers import Caller
from unswayed.store.paging import Page

T = TypeVar("T")

# Clients and proxies give up after about a minute.
LONGEST = 50
# A burst of events costs each waiter one look.
_PAUSE = 0.2

Wait = Annotated[float, Query(ge=0, le=LONGEST, description="Seconds to wait while it is empty.")]


async def first_filled(
    request: Request, key: str | None, me: Caller, read: Callable[[Caller], Page[T]], seconds: float
) -> Page[T]:
    def read_again() -> Page[T]:
        # The key may have been revoked meanwhile.
        return read(gate_of(request).admit(key, address_of(request)))

    async def look_at_each_change(after: int) -> Page[T]:
        while True:
            async with aclosing(me.tenant.feed.follow(None, after)) as events:
                await anext(events)
            await asyncio.sleep(_PAUSE)
            after = await me.tenant.reading(lambda tx: tx.last_event())
            if (page := await asyncio.to_thread(read_again)).items:
                return page

    after = await me.tenant.reading(lambda tx: tx.last_event()) if seconds else 0
    page = await asyncio.to_thread(read, me)
    if page.items or not seconds:
        return page
    looking = asyncio.create_task(look_at_each_change(after))
    stopping = asyncio.create_task(request.app.state.stopping.wait())
    try:
        await asyncio.wait([looking, stopping], timeout=seconds, return_when="FIRST_COMPLETED")
        return looking.result() if looking.done() else page
    finally:
        looking.cancel()
        stopping.cancel()
