"""The tools that put models to work. Only over stdio does one read the disk."""

import asyncio
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from unswayed.catalog.resources import PersonaChoice
from unswayed.client import AsyncClient
from unswayed.client.runs import replacements
from unswayed.errors import Invalid
from unswayed.mcp.calling import Call, client_of
from unswayed.mcp.results import Brief, brief
from unswayed.mcp.schemas import without_empty
from unswayed.mcp.voting import Cites, Options, Project, Ref, Supersedes
from unswayed.text import files
from unswayed.text.fields import Body, Filled, Name

# The arguments that name something on the disk. A server must not offer its own.
LOCAL_ARGUMENTS = {"git", "staged", "path", "repo"}


class Attachment(Body):
    name: Name = Field(description="Such as schema.sql. It is only a label.")
    text: str


Context = Annotated[
    list[Attachment] | None, Field(max_length=20, description="Texts to read alongside.")
]
Pack = Annotated[str | None, Field(description="A saved panel, by id.")]
Personas = Annotated[
    list[Annotated[PersonaChoice, BeforeValidator(without_empty)]] | None,
    Field(max_length=50, description="Your own panel: ids, or names with briefs."),
]
Models = Annotated[
    list[str] | None, Field(max_length=50, description="Each, as provider:name, fills one seat.")
]
MaxCost = Annotated[float | None, Field(description="A cap in US dollars.")]
Repo = Annotated[str | None, Field(description="A git repository's folder, for them to read.")]
SharedWith = Annotated[
    str | None, Field(description="Shares it there. With none, it is private to your key.")
]


async def review(
    call: Call,
    text: Annotated[
        Annotated[str, Filled] | None,
        Field(description="The plan, design or diff itself."),
    ] = None,
    git: Annotated[
        str | None, Field(description="Or a change: main...HEAD, a..b or one commit.")
    ] = None,
    staged: Annotated[bool, Field(description="Or what is staged.")] = False,
    path: Annotated[str | None, Field(description="Or a document's file.")] = None,
    repo: Repo = None,
    title: str | None = None,
    options: Options = None,
    supersedes: Supersedes = None,
    cites: Cites = None,
    context: Context = None,
    pack: Pack = None,
    personas: Personas = None,
    models: Models = None,
    project: Project = None,
    ref: Ref = None,
    crux: Annotated[bool, Field(description="Find the root of a split between rounds.")] = False,
    max_cost: MaxCost = None,
) -> Brief:
    """Have a panel of models vote on a text in sealed rounds. Returns at once: `wait` for its id.

    An approval by models alone is held for a person (`escalated`); the `summary` still says how
    they voted. The findings are often worth more than the verdict.
    """
    client = client_of(call)
    kind = None
    if path is not None:
        if text is not None or git is not None or staged:
            raise Invalid("Give only one of text, git, staged and path. A folder goes in repo.")
        found = await asyncio.to_thread(_document, Path(repo or ".").expanduser(), path)
        text, title, kind = found.text, title or found.title, found.kind
    started = await client.start_review(
        text,
        git=git,
        staged=staged,
        repo=repo,
        text_kind=kind,
        title=title,
        options=options or (),
        supersedes=supersedes,
        cites=cites or (),
        files=await _uploaded(client, context),
        pack=pack,
        personas=personas,
        models=models,
        project=project,
        ref=ref,
        crux=crux,
        max_cost=max_cost,
    )
    return await brief(started)


async def debate(
    call: Call,
    topic: str,
    context: Context = None,
    repo: Repo = None,
    cast: Annotated[int | None, Field(description="Write so many personas for it.")] = None,
    pack: Pack = None,
    personas: Personas = None,
    models: Models = None,
    max_messages: int | None = None,
    max_rooms: int | None = None,
    project: SharedWith = None,
    max_cost: MaxCost = None,
) -> Brief:
    """Have personas debate a topic. Returns at once: `wait` for its id.

    The result says what is agreed, what is open and what to test next, with a card for each real
    disagreement. It explains a dispute, and gives no verdict.
    """
    client = client_of(call)
    started = await client.start_debate(
        topic,
        files=await _uploaded(client, context),
        repo=repo,
        cast=cast,
        pack=pack,
        personas=personas,
        models=models,
        max_messages=max_messages,
        max_rooms=max_rooms,
        project=project or await _own_project(client),
        max_cost=max_cost,
    )
    return await brief(started)


async def challenge(call: Call, card_id: str, text: str) -> Brief:
    """Say what a debate's card gets wrong. Its personas answer in a new room: `wait` for it."""
    client = client_of(call)
    return await brief(await client.get_debate((await client.challenge(card_id, text)).debate_id))


async def council(
    call: Call,
    question: str,
    context: Context = None,
    repo: Repo = None,
    pack: Pack = None,
    personas: Personas = None,
    models: Models = None,
    chair: Annotated[str | None, Field(description="The model that writes the synthesis.")] = None,
    strategy: Annotated[
        str | None, Field(description="Such as balanced, risk_averse, decisive or trade_offs.")
    ] = None,
    follows: Annotated[str | None, Field(description="The council that this follows up.")] = None,
    project: SharedWith = None,
    max_cost: MaxCost = None,
) -> Brief:
    """Ask a council of models a question. Returns at once: `wait` for its id.

    The members answer alone and rank each other blind, and a chair writes the synthesis. Read
    the notices and the minority report with it: the synthesis may leave them out.
    """
    client = client_of(call)
    started = await client.start_council(
        question,
        files=await _uploaded(client, context),
        repo=repo,
        pack=pack,
        personas=personas,
        models=models,
        chair=chair,
        strategy=strategy,
        follows=follows,
        project=project or await _own_project(client, follows),
        max_cost=max_cost,
    )
    return await brief(started)


async def retry(
    call: Call,
    id: str,
    replace: Annotated[
        list[str] | None,
        Field(max_length=50, description="Each as SEAT=MODEL, for a seat that failed."),
    ] = None,
    max_cost: MaxCost = None,
) -> str:
    """Resume a review, debate or council that stopped. No saved call is made again."""
    await client_of(call).retry(id, max_cost=max_cost, replace=replacements(replace or []))
    return "It goes on. Call `wait`."


def _document(folder: Path, path: str) -> files.ExtractedText:
    file = folder / Path(path).expanduser()
    # A pipe could be the one that the agent speaks on.
    if not file.is_file():
        raise Invalid(f"{file.absolute()} is not a file. Check the path.", field="path")
    return files.read_document(str(file), files.read_bytes(file))


async def _own_project(client: AsyncClient, follows: str | None = None) -> str | None:
    """An agent with no key works in `default`, or where the council that it follows is."""
    if not client.is_keyless:
        return None
    return (await client.get_run(follows)).project_id if follows else "default"


async def _uploaded(client: AsyncClient, context: list[Attachment] | None) -> list[str]:
    # It is text already, whatever kind of file its name says that it came from.
    named = [(f"{one.name.removesuffix('.txt')}.txt", one.text) for one in context or []]
    return [(await client.upload(name, text.encode())).id for name, text in named]
