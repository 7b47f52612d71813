"""Personas that a model writes: a cast for a topic, or an imitation of someone's writings."""

import asyncio
from itertools import combinations
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from unswayed.attachments import service as attachments
from unswayed.catalog.resources import InlinePersona, NewPersona
from unswayed.debates import seating, service
from unswayed.debates.resources import Debate, NewCast, NewDebate, NewImitation
from unswayed.errors import Invalid, TooLarge
from unswayed.models.gateway import Models
from unswayed.models.replies import Unusable
from unswayed.orgs.allowance import check_models
from unswayed.orgs.callers import Caller
from unswayed.prompts.builder import build, render
from unswayed.runs import headers
from unswayed.runs.results import CallResult
from unswayed.runs.tasks import passing_run
from unswayed.store.stamps import new_id
from unswayed.text import overlap
from unswayed.text.fields import MAX_NOTE, refusal
from unswayed.text.substance import has_substance

T = TypeVar("T")

# The share of words past which two briefs are one.
ALIKE = 0.8


class Role(BaseModel):
    name: str
    brief: str


class Cast(BaseModel):
    personas: list[Role]


class Likeness(BaseModel):
    description: str
    brief: str


async def start(caller: Caller, models: Models, new: NewDebate) -> Debate:
    """Starts a debate, after writing its cast if it asks for one."""
    if new.cast:
        # What is wrong with the request is told before a call is paid for.
        first = (await asyncio.to_thread(seating.seat, caller, new))[0].seats[0].model
        asked = new.model_dump(include={"topic", "files", "max_cost"})
        cast = await write(caller, models, NewCast(**asked, count=new.cast, models=[first]))
        new = seating.with_cast(new, cast)
    return await asyncio.to_thread(service.start, caller, new)


async def write(caller: Caller, models: Models, new: NewCast) -> list[InlinePersona]:
    model = await asyncio.to_thread(
        _writer, caller, next(iter(new.models or ()), None), new.max_cost
    )
    await caller.tenant.reading(lambda tx: headers.check_files(tx, caller, new.files))
    files = await caller.tenant.reading(lambda tx: attachments.uploaded(tx, new.files))
    profile = await models.profile(model)
    prompt = build(profile, "debates/cast", topic=new.topic, count=new.count, files=files)
    async with passing_run(caller, models, new_id(), model, new.max_cost) as run:
        answer = await run.ask("cast", model, prompt, Cast, check=lambda c: personas(c, new.count))
    return personas(
        _given(answer, "No cast was written, so nothing was started.", "cast"), new.count
    )


def personas(cast: Cast, count: int) -> list[InlinePersona]:
    """Raises `Unusable` for a cast of another size, or one that repeats itself."""
    if len(cast.personas) != count:
        raise Unusable(f"Write {count} personas; got {len(cast.personas)}.")
    try:
        found = [InlinePersona(**role.model_dump()) for role in cast.personas]
    except ValidationError as error:
        raise Unusable(refusal(error).detail) from None
    for one, other in combinations(found, 2):
        has_same_name = overlap.words(one.name) == overlap.words(other.name)
        if has_same_name or overlap.share(one.brief, other.brief) > ALIKE:
            raise Unusable(f"The cast repeats itself: {one.name} and {other.name} are alike.")
    return found


async def imitate(caller: Caller, models: Models, new: NewImitation) -> NewPersona:
    """A draft, which is not saved. Its name, description and brief all say what it is."""

    def check(likeness: Likeness) -> None:
        if not has_substance(likeness.brief):
            raise Unusable("The brief must give their positions and their voice.")

    model = await asyncio.to_thread(_writer, caller, new.model, None)
    prompt = build(await models.profile(model), "debates/imitation", asked=new)
    async with passing_run(caller, models, new_id(), model) as run:
        answer = await run.ask("imitation", model, prompt, Likeness, check=check)
    likeness = _given(answer, "No persona was drafted.", "writings")
    about = f"An imitation of {new.name}, drafted by a model from their writings."
    return NewPersona(
        display_name=f"{new.name[:88]} (imitation)",
        description=f"{about} {likeness.description}"[:2000],
        prompt_content=f"{render('debates/imitating', name=new.name)}\n\n{likeness.brief}"[
            :MAX_NOTE
        ],
    )


def _writer(caller: Caller, named: str | None, max_cost: float | None) -> str:
    caller.must_be_member("have a persona written")
    model = named or caller.settings.without_programs().model
    check_models(caller, [model], max_cost=max_cost)
    return model


def _given(answer: CallResult[T], otherwise: str, field: str) -> T:
    if answer.value is None:
        error = TooLarge if answer.too_large else Invalid
        raise error(f"{otherwise} {answer.full_error}", field=field)
    return answer.value
