"""A crux room, from its question to its card. Debates and proposals both hold them."""

from collections.abc import Sequence
from dataclasses import dataclass

from unswayed.crux import diagnosis, entry, resolution, steelman
from unswayed.crux.resources import Card, Phase, TranscriptLine
from unswayed.crux.talk import Audience, CallFailed, Setting, Stalled, Talk
from unswayed.runs.run import Run
from unswayed.store.stamps import new_id


@dataclass(frozen=True)
class RoomResult:
    """A card, or why there is none."""

    phase: Phase
    card: Card | None = None
    stalled_because: str | None = None
    can_go_on: bool = False


def most_calls(seats: int) -> int:
    """A generous bound on one room's calls, for a run's cap."""
    return 30 * seats


async def hold(
    run: Run,
    setting: Setting,
    room_id: str,
    sources: Sequence[str] = (),
    audience: Audience | None = None,
    stored: Sequence[TranscriptLine] = (),
) -> RoomResult:
    """Raises `Failed` at one of the run's caps, so that a retry goes on from the same line.

    A room that was begun replays its saved calls. `stored` lines whose calls were saved under
    other prompts cannot be replayed: they stand, with their question and their confirmed
    steelmans, and the rest is done again after them.
    """
    profiles = {seat.id: await run.models.profile(seat.model) for seat in setting.seats}
    replayed = (number for number in range(len(stored)) if run.has_asked(setting.path_of(number)))
    talk = Talk(run, setting, audience, profiles, lines=[*stored[: next(replayed, None)]])
    try:
        question = await entry.name_question(talk)
        talk.phase = "steelman"
        await steelman.go_round(talk)
        talk.phase = "diagnosis"
        cause = await diagnosis.find_cause(talk)
        talk.phase = "resolution"
        sides = await resolution.take_sides(talk, question)
        changed = await resolution.what_changed(talk, sides)
    except Stalled as stall:
        can_go_on = isinstance(stall, CallFailed)
        return RoomResult(talk.phase, stalled_because=str(stall), can_go_on=can_go_on)
    card = Card(
        id=new_id(),
        room_id=room_id,
        question=question,
        personas=sides,
        disagreement_type=cause.kind,
        diagnosis=cause.diagnosis,
        resolved=changed is not None,
        resolution=changed,
        source_messages=list(sources),
        transcript=talk.lines,
    )
    return RoomResult("card", card)
