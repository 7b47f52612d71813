"""A crux room, from its question to its card. Debates and proposals both hold them."""

from collections.abc import Sequence
from dataclasses import dataclass

from unswayed.crux import diagnosis, entry, resolution, steelman
from unswayed.crux.resources import Card, Phase, TranscriptLine
from unswayed.crux.talk import Audience, CallFailed, Setting, Stalled, Step, Talk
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
    seats, notes = [*setting.seats], talk.notes
    opening: list[Step] = []
    if talk.lines:
        notes.question = talk.lines[0].content
    else:
        challenged = (seat for seat in seats if seat.id in setting.challenged)
        opening = [entry.PutQuestion(seats[0]), *map(entry.AnswerChallenge, challenged)]
    if setting.challenged:
        # Whoever spoke last goes on, which saves a call.
        seats = [seats[-1], *seats[:-1]]
    try:
        middle = [*steelman.steps(seats), *diagnosis.steps(seats)]
        await talk.follow([*opening, *middle, *resolution.steps(talk, seats)])
        await resolution.conclude(talk, seats)
    except Stalled as stall:
        can_go_on = isinstance(stall, CallFailed)
        return RoomResult(talk.phase, stalled_because=str(stall), can_go_on=can_go_on)
    assert notes.kind
    card = Card(
        id=new_id(),
        room_id=room_id,
        question=notes.question,
        personas={seat.id: notes.sides[seat.id] for seat in setting.seats},
        disagreement_type=notes.kind,
        diagnosis=notes.diagnosis,
        resolved=notes.what_changed is not None,
        resolution=notes.what_changed,
        next_test=notes.test,
        answers=notes.answers,
        source_messages=list(sources),
        transcript=talk.lines,
    )
    return RoomResult("card", card)
