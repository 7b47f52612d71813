"""A model seat reads the proposal, looks up what it needs, and gives its opinion."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TypeVar

from anyio import to_thread

from unswayed.models.calls import Prompt
from unswayed.models.profiles import Profile
from unswayed.prompts.builder import build
from unswayed.proposals import ballots, options
from unswayed.proposals.ballots import SeatOpinion
from unswayed.proposals.material import Material, Reading
from unswayed.proposals.resources import Voter
from unswayed.runs.offering import with_tools
from unswayed.runs.quotes import Sources
from unswayed.runs.results import CallResult
from unswayed.runs.run import Run, together
from unswayed.runs.tools import Tools
from unswayed.text import edits

T = TypeVar("T")

MOST_EDITS = 6


async def opinion(run: Run, material: Material, seat: Voter) -> CallResult[SeatOpinion]:
    """If any part of the text goes unread, the seat has failed."""
    assert seat.model
    state, profile = material.state, await run.models.profile(seat.model)

    async def ask(path: str, tools: Tools | None) -> CallResult[SeatOpinion]:
        prompt_with = partial(opinion_prompt, profile, material, seat, tools)
        readings = await to_thread.run_sync(
            partial(material.readings, profile, prompt_with, has_tools=tools is not None)
        )
        answers = await together(
            run.ask(
                f"{path}/{reading.part}-of-{reading.of}",
                profile.model,
                prompt_with(reading),
                ballots.shape(profile, material, reading, seat.id),
                check=partial(ballots.check, state=state, seat=seat.id, is_whole=reading.of == 1),
                tools=tools,
            )
            for reading in readings
        )
        for reading, answer in zip(readings, answers, strict=True):
            if answer.value is None:
                unread = f"Part {reading.part} of {reading.of} went unread. " * (reading.of > 1)
                return replace(answer, value=None, error=f"{unread}{answer.error}")  # type: ignore[return-value]
        read = [(one.value, sources(material, one)) for one in answers if one.value]
        trusts_lines = profile.limits.quotes_passages
        return CallResult(
            await to_thread.run_sync(
                partial(ballots.as_opinion, read, state, trusts_lines=trusts_lines)
            )
        )

    # With the model in it, so that one that replaces another starts afresh.
    model = hashlib.sha256(seat.model.encode()).hexdigest()[:8]
    path = f"round/{state.round.number}/opinion/{seat.id}/{model}"
    return await with_tools(run, profile, path, ask)


def sources(material: Material, answer: CallResult[T]) -> Sources:
    return material.sources([lookup.text for lookup in answer.looked_up])


def opinion_prompt(
    profile: Profile, material: Material, seat: Voter, tools: Tools | None, reading: Reading
) -> Prompt:
    state = material.state
    earlier: Sequence[str] = [round.description for round in state.revealed_rounds[-1:]]
    return build(
        profile,
        "proposals/change" if material.is_diff else "proposals/opinion",
        shared=material.shared(profile, reading),
        seat=seat,
        tools=tools,
        rules=material.rules,
        options=options.in_order_for(seat.id, state.id, state.options),
        edits=list(islice(edits.of(reading.rows), MOST_EDITS)),
        is_part=reading.of > 1,
        earlier=state.earlier_opinion(seat.id),
        amended=any(text != state.round.description for text in earlier),
    )


def opposing_prompt(profile: Profile, material: Material) -> Prompt:
    round, shared = material.state.round, material.shared(profile)
    others = [option for option in material.state.options if option != round.choice]
    return build(
        profile,
        "proposals/opposing",
        shared=shared,
        verdict=round.consensus,
        choice=round.choice,
        others=others,
    )
