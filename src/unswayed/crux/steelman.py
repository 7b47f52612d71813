"""Each states the next one's position, until its owner confirms it."""

from typing import Literal

from pydantic import BaseModel

from unswayed.catalog.resources import Seat
from unswayed.crux.talk import Stalled, Talk

TRIES = 3


class Steelman(BaseModel):
    steelman: str


class Verdict(BaseModel):
    # The verdict comes first: a small model that replies first only repeats the steelman.
    accurate: Literal["yes", "no"]
    reply: str


async def go_round(talk: Talk) -> None:
    for speaker, owner in talk.ring():
        if not any(line.confirms and line.persona_id == owner.id for line in talk.lines):
            await _until_confirmed(talk, speaker, owner)


async def _until_confirmed(talk: Talk, speaker: Seat, owner: Seat) -> None:
    correction = None
    for _ in range(TRIES):
        stated = await talk.ask(
            speaker, "steelman", Steelman, aside=True, owner=owner, correction=correction
        )
        await talk.add(speaker, stated.steelman, about=owner.id)
        verdict = await talk.ask(
            owner,
            "verdict",
            Verdict,
            aside=correction is not None,
            speaker=speaker,
            steelman=stated.steelman,
            correction=correction,
        )
        await talk.add(owner, verdict.reply, confirms=verdict.accurate == "yes")
        if verdict.accurate == "yes":
            return
        correction = verdict.reply
    raise Stalled(f"{speaker.name} could not state {owner.name}'s position in {TRIES} tries.")
