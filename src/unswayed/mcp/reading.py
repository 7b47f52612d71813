"""The tools that read a result of any kind. Their docstrings are what an agent reads."""

import asyncio
from contextlib import aclosing, suppress
from typing import Annotated

from pydantic import Field

from unswayed import reports
from unswayed.api.waiting import LONGEST
from unswayed.attachments.resources import File
from unswayed.client.results import Proposal
from unswayed.errors import Invalid
from unswayed.mcp import parts, sizes
from unswayed.mcp.calling import Call, client_of
from unswayed.mcp.results import Brief, brief, found, next_step

MOST_FOUND = 10
_ENDINGS = (".finished", ".failed", ".cancelled", ".deleted")


async def wait(
    call: Call,
    id: str,
    seconds: Annotated[float, Field(ge=0, description=f"More than {LONGEST:.0f} is cut.")] = 30,
) -> Brief:
    """Wait for a proposal, debate or council. While `done` is false, call it again.

    A proposal is done when it is resolved or escalated, or when the next move is yours. The
    `report` comes with `done`; `seconds: 0` only looks.
    """
    client = client_of(call)
    run = await client.get_run(id)
    result = await client.get_result(id)
    if seconds and not next_step(result).done:
        with suppress(TimeoutError):
            async with (
                asyncio.timeout(min(seconds, LONGEST)),
                aclosing(client.events(id, run.last_event)) as events,
            ):
                async for event in events:
                    is_ending = event.name in (f"{run.kind}{ending}" for ending in _ENDINGS)
                    if is_ending or run.kind == "proposal":
                        result = await client.get_result(id)
                        if next_step(result).done:
                            break
    return await brief(result)


async def read(
    call: Call, id: str, part: str = parts.CONTENTS, page: Annotated[int, Field(ge=1)] = 1
) -> list[str]:
    """Read one of the `parts` of a proposal, debate or council, a page at a time.

    Such as findings, text, file_1, briefing, round_1 or answers. `contents` lists them all.
    """
    client = client_of(call)
    result = await client.get_result(id)
    found = parts.given(result)
    if part not in found:
        found = await asyncio.to_thread(lambda: parts.of(result, reports.of(result)))
    if (text := found.get(part)) is None:
        raise Invalid(f"It has no such part. It has: {', '.join(found)}.")
    if isinstance(text, File):
        text = (await client.get_file(text.id)).text
    pages = await asyncio.to_thread(sizes.pages, text)
    if page > len(pages):
        raise Invalid(f"The last page of {part} is {len(pages)}.")
    head = f"Page {page} of {len(pages)} of {part}."
    if isinstance(result, Proposal):
        # A reader can then tell that the text was amended between two pages.
        head += f" The proposal is in round {result.debate_round}."
    if page < len(pages):
        head += f" Call `read` with page {page + 1}."
    return [head, pages[page - 1]]


async def search(call: Call, words: str) -> str:
    """Find the newest proposals, debates and councils that have all of these words."""
    client = client_of(call)
    lists = (client.list_proposals, client.list_debates, client.list_councils)
    hits = [one for listed in lists for one in await listed(search=words, limit=MOST_FOUND)]
    return await asyncio.to_thread(found, sorted(hits, key=lambda one: one.id)[::-1][:MOST_FOUND])
