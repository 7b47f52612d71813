"""The model work on a proposal: read what is stored, do what is due, return."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from anyio import to_thread

from unswayed.attachments import service as attachments
from unswayed.errors import Conflict, Forbidden
from unswayed.proposals import (
    cross_examination,
    crux,
    examining,
    memory,
    moves,
    precedents,
    record,
    revealing,
    seats,
)
from unswayed.proposals.ballots import SeatOpinion
from unswayed.proposals.material import Material
from unswayed.proposals.resources import OpposingCase, Voter
from unswayed.proposals.state import SeatFailure, State
from unswayed.runs.results import CallResult
from unswayed.runs.run import Failed, Run, together
from unswayed.store.stamps import now
from unswayed.store.tenant import Tx

_GONE = "This seat has been deactivated or made a viewer, so it cannot vote."


async def advance(run: Run) -> None:
    while (state := await _change(run, _without_failures)).due:
        if state.due == "round":
            await _change(run, lambda s: moves.next_round(s, now()) if s.due == "round" else s)
        else:
            await _STEPS[state.due](run, await _material(run, state))


async def _material(run: Run, state: State) -> Material:
    files, rules, earlier = await run.read(
        lambda tx: (
            attachments.texts(tx, run.id),
            attachments.uploaded(tx, state.rules),
            precedents.of(tx, [state])[state.id],
        )
    )
    first = state.rounds[0]
    # The snapshot shows the files as the first diff leaves them, and no amended one.
    is_stale = first.text_kind == "diff" and first.description != state.round.description
    snapshot = None if is_stale else await run.snapshot()
    return Material(state, [file for file in files if file not in rules], rules, snapshot, earlier)


async def _collect_opinions(run: Run, material: Material) -> None:
    number = material.state.round.number
    if places := await to_thread.run_sync(memory.places, material.state, material.sources().find):
        moved = await _change(run, lambda later: memory.relocated(later, number, places))
        material = replace(material, state=moved)
    due = [seat for seat in material.state.waiting_for if seat.kind == "model"]
    revealing.prepare()
    await together(_vote(run, material, seat) for seat in due)
    later = await _change(run, lambda state: state)
    if failed := [s.name for s in later.waiting_for if later.round.number == number and s in due]:
        raise Failed(f"No opinion came from {', '.join(failed)}, so the round stays sealed.")


async def _vote(run: Run, material: Material, seat: Voter) -> None:
    number = material.state.round.number
    answer: CallResult[SeatOpinion] = CallResult(error=_GONE)
    if seat.can_vote and seat.model:
        answer = await seats.opinion(run, material, seat)
    if answer.value is None:
        failure = SeatFailure(
            agent_id=seat.id, error=answer.error or "", quote=answer.quote, capped=answer.capped
        )
        await _change(run, lambda s: _with_failure(s, number, failure))
        return

    vote = revealing.PendingVote(seat.id, answer.value)

    def cast(tx: Tx) -> None:
        record.change(tx, run.id, lambda later: vote.cast(later, tx.now), by_run=True)

    # The deadline passed or the seat was deactivated meanwhile, as the next look will find.
    with suppress(Conflict, Forbidden):
        await run.write(cast)
        while not vote.is_cast:
            await asyncio.wrap_future(vote.start_reveal())
            await run.write(cast)


async def _reveal(run: Run, material: Material) -> None:
    revealed = await asyncio.wrap_future(revealing.start(material.state, now()))
    await _change(run, lambda later: revealed if later == material.state else later)


async def _cross_examine(run: Run, material: Material) -> None:
    number, verdicts = material.state.round.number, await cross_examination.verdicts(run, material)
    await _change(run, lambda later: examining.examined(later, now(), number, verdicts))


async def _find_crux(run: Run, material: Material) -> None:
    state = material.state
    card, notice = await crux.hold_room(run, material)

    def keep(later: State) -> State:
        later = _followed_up(later, state.round.number, notice)
        later.rounds[state.round.number - 1].cards = [card] if card else []
        return later

    await _change(run, keep)


async def _argue_against(run: Run, material: Material) -> None:
    seat, round = material.state.seats_that_spoke[0], material.state.round
    assert seat.model and round.consensus
    prompt = seats.opposing_prompt(await run.models.profile(seat.model), material)
    answer = await run.say(f"opposing/{round.number}/case", seat.model, prompt)
    notice = answer.error and f"No opposing case could be written. {answer.full_error}"
    case = None
    if answer.value:
        case = OpposingCase(
            round=round.number, against=round.consensus, model=seat.model, content=answer.value
        )

    def keep(later: State) -> State:
        return _followed_up(later, round.number, notice).model_copy(update={"opposing_case": case})

    await _change(run, keep)


async def _change(run: Run, move: Callable[[State], State]) -> State:
    return await run.write(lambda tx: record.change(tx, run.id, move, by_run=True))


def _without_failures(state: State) -> State:
    state = state.draft()
    if state.due == "opinions":
        state.round.failures = []
    return state


def _with_failure(state: State, number: int, failure: SeatFailure) -> State:
    state = state.draft()
    state.rounds[number - 1].failures.append(failure)
    return state


def _followed_up(state: State, number: int, notice: str | None) -> State:
    state = state.draft()
    state.rounds[number - 1].notices += [notice] if notice else []
    state.rounds[number - 1].followed_up = True
    return state


_STEPS = {
    "opinions": _collect_opinions,
    "reveal": _reveal,
    "examination": _cross_examine,
    "crux": _find_crux,
    "opposing_case": _argue_against,
}
