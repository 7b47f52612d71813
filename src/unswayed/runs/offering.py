"""Offering a seat its tools, where its model's server may turn out to take none."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from unswayed.models.profiles import Profile
from unswayed.runs.results import CallResult
from unswayed.runs.run import Run
from unswayed.runs.tools import Tools

T = TypeVar("T")


async def with_tools(
    run: Run,
    profile: Profile,
    path: str,
    ask: Callable[[str, Tools | None], Awaitable[CallResult[T]]],
) -> CallResult[T]:
    """Asks with the tools that there are, and again without if the model's server takes none."""
    if tools := run.tools(profile, await run.snapshot()):
        answer = await ask(f"{path}/tools", tools)
        if not answer.tools_refused:
            return answer
    return await ask(path, None)
