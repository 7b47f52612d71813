"""One call from a question to its result, on a server if UNSWAYED_URL names one."""

import functools
from collections.abc import Callable, Coroutine, Mapping, Sequence
from os import PathLike
from typing import Any, ParamSpec, TypeVar

from anyio.from_thread import start_blocking_portal

from unswayed.catalog.pack_files import seats, unpack
from unswayed.client import AsyncClient
from unswayed.client.calls import given
from unswayed.client.results import Council, Debate, Proposal
from unswayed.debates.resources import Turns

P = ParamSpec("P")
T = TypeVar("T")
File = str | PathLike[str]
Personas = Sequence[str | Mapping[str, Any]]


async def areview(
    text: str | None = None,
    *,
    git: str | None = None,
    staged: bool = False,
    repo: File | None = None,
    title: str | None = None,
    options: Sequence[str] = (),
    supersedes: str | None = None,
    cites: Sequence[str] = (),
    context: Sequence[File] = (),
    pack: File | None = None,
    personas: Personas | None = None,
    models: Sequence[str] | None = None,
    project: str | None = None,
    ref: str | None = None,
    crux: bool = False,
    max_rounds: int | None = None,
    quorum: int | None = None,
    max_cost: float | None = None,
) -> Proposal:
    """Have model seats vote on a text, a `git` range or what is `staged`, through all its rounds.

    If a seat fails, the proposal comes back sealed, with the causes in its last round's `failed`.
    """
    async with AsyncClient() as client:
        proposal = await client.start_review(
            text,
            git=git,
            staged=staged,
            repo=repo,
            title=title,
            options=options,
            supersedes=supersedes,
            cites=cites,
            files=[(await client.upload(file)).id for file in context],
            models=models,
            project=project,
            ref=ref,
            crux=crux,
            max_rounds=max_rounds,
            quorum=quorum,
            max_cost=max_cost,
            **seats(pack) | given(personas=personas),
        )
        await client.wait(proposal.id)
        return await client.get_proposal(proposal.id)


async def acouncil(
    question: str,
    *,
    pack: File | None = None,
    personas: Personas | None = None,
    models: Sequence[str] | None = None,
    chair: str | None = None,
    strategy: str | None = None,
    files: Sequence[File] = (),
    repo: File | None = None,
    follows: str | None = None,
    max_cost: float | None = None,
    project: str | None = None,
) -> Council:
    """Have members answer alone and rank each other blind, and a chair write one answer."""
    async with AsyncClient() as client:
        council = await client.start_council(
            question,
            models=models,
            files=[(await client.upload(file)).id for file in files],
            repo=repo,
            follows=follows,
            project=project,
            max_cost=max_cost,
            **unpack(pack) | given(personas=personas, chair=chair, strategy=strategy),
        )
        await client.wait(council.id)
        return await client.get_council(council.id)


async def adebate(
    topic: str,
    *,
    pack: File | None = None,
    personas: Personas | None = None,
    cast: int | None = None,
    models: Sequence[str] | None = None,
    files: Sequence[File] = (),
    own_files: Mapping[str, Sequence[File]] | None = None,
    repo: File | None = None,
    max_messages: int | None = None,
    max_rooms: int | None = None,
    turns: Turns = "attention",
    seed: int | None = None,
    max_cost: float | None = None,
    project: str | None = None,
) -> Debate:
    """Have personas debate a topic, turn their disagreements into crux cards, and conclude."""
    async with AsyncClient() as client:
        own = {}
        for name, held in (own_files or {}).items():
            own[name] = [(await client.upload(file)).id for file in held]
        debate = await client.start_debate(
            topic,
            cast=cast,
            models=models,
            files=[(await client.upload(file)).id for file in files],
            own_files=own,
            repo=repo,
            max_messages=max_messages,
            max_rooms=max_rooms,
            turns=turns,
            seed=seed,
            project=project,
            max_cost=max_cost,
            **seats(pack) | given(personas=personas),
        )
        await client.wait(debate.id)
        return await client.get_debate(debate.id)


def _sync(twin: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    @functools.wraps(twin)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        # On a thread of its own, since a notebook's thread already runs a loop.
        with start_blocking_portal() as portal:
            result: T = portal.call(lambda: twin(*args, **kwargs))
        return result

    call.__name__ = call.__qualname__ = twin.__name__.removeprefix("a")
    return call


review = _sync(areview)
council = _sync(acouncil)
debate = _sync(adebate)
