"""Each persona commits to a position before anyone speaks, so that nobody is anchored."""

from typing import Literal

from pydantic import BaseModel

from unswayed.crux import speech
from unswayed.crux.evidence import Evidence
from unswayed.debates import channel
from unswayed.debates.resources import DebateSeat
from unswayed.debates.state import State, change
from unswayed.models.calls import Prompt
from unswayed.models.profiles import Profile
from unswayed.models.replies import Unusable
from unswayed.runs.run import CallResult, Failed, Run, together
from unswayed.store.tenant import Tx
from unswayed.text.overlap import words

_SIDES = {"for": "in favour", "against": "against"}


class Opening(BaseModel):
    opening: str
    stance: Literal["for", "against", "mixed"]


async def commit(run: Run, state: State, evidence: Evidence) -> None:
    """Asks for the openings, and stores all in one transaction, so none can be read earlier."""
    due = [persona for persona in state.working if persona.opening is None]
    if not due:
        return
    answers = await together(_ask(run, state, evidence, persona) for persona in due)
    if capped := next((answer for answer in answers if answer.capped), None):
        raise Failed(capped.full_error)

    def reveal(tx: Tx, state: State) -> None:
        for asked, answer in zip(due, answers, strict=True):
            persona = state.persona(asked.id)
            if answer.value:
                persona.opening = _sentence(answer.value, persona, state)
                persona.stance = answer.value.stance
            else:
                channel.drop(tx, state, persona, answer.full_error, run.retries)
        positions = {persona.id: persona.opening for persona in state.working}
        tx.emit("debate.opened", state.id, openings=positions)
        stances = [persona.stance or "mixed" for persona in state.working]
        if len(stances) > 1 and len(set(stances)) == 1 and (side := _SIDES.get(stances[0])):
            channel.warn(tx, state, f"All agree at the start: every opening position is {side}.")
        state.progress.opened = True

    await change(run, reveal)


async def _ask(
    run: Run, state: State, evidence: Evidence, persona: DebateSeat
) -> CallResult[Opening]:
    def check(opening: Opening) -> None:
        if set(words(_sentence(opening, persona, state))) <= set(words(persona.name)):
            raise Unusable("Give your position in one sentence.")

    place, profile = state.personas.index(persona), await run.models.profile(persona.model)
    path = f"channel/openings/persona/{place}"
    asked = prompt(profile, state, evidence, persona)
    return await evidence.ask(run, path, profile, asked, Opening, check=check)


def prompt(profile: Profile, state: State, evidence: Evidence, persona: DebateSeat) -> Prompt:
    seed, own = state.terms.seed + state.personas.index(persona), evidence.own.get(persona.id, ())
    values = {"persona": persona, "topic": state.topic, "documents": own, "memories": ()}
    return channel.prompt(profile, state, 0, "opening", seed, evidence.shared(profile), **values)[0]


def _sentence(opening: Opening, persona: DebateSeat, state: State) -> str:
    return speech.cut(speech.own_words(opening.opening, persona.name, state.names.values()), 1)
