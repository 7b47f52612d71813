"""The model work on a proposal: read what is stored, do what is due, return."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from unswayed.attachments import service as attachments
from unswayed.attachments.service import Attached
from unswayed.errors import Conflict, Forbidden
from unswayed.proposals import crux, moves, record, seats
from unswayed.proposals.resources import OpposingCase, Voter
from unswayed.proposals.revealing import PendingVote
from unswayed.proposals.state import SeatFailure, State
from unswayed.runs.run import CallResult, Failed, Run, together
from unswayed.store.stamps import now
from unswayed.store.tenant import Tx

_GONE = "This seat has been deactivated or made a viewer, so it cannot vote."


async def advance(run: Run) -> None:
    files = await run.read(lambda tx: attachments.texts(tx, run.id))
    while (state := await _change(run, _without_failures)).due:
        if state.due == "opinions":
            await _collect_opinions(run, state, files)
        elif state.due == "crux":
            await _find_crux(run, state, files)
        elif state.due == "opposing_case":
            await _argue_against(run, state, files)
        else:
            await _change(run, lambda s: moves.next_round(s, now()) if s.due == "round" else s)


async def _collect_opinions(run: Run, state: State, files: Sequence[Attached]) -> None:
    due = [seat for seat in state.waiting_for if seat.kind == "model"]
    voted = await together(_vote(run, state, seat, files) for seat in due)
    if failed := [seat.name for seat, has in zip(due, voted, strict=True) if not has]:
        raise Failed(f"No opinion came from {', '.join(failed)}, so the round stays sealed.")


async def _vote(run: Run, state: State, seat: Voter, files: Sequence[Attached]) -> bool:
    number = state.round.number
    answer: CallResult[seats.Ballot] = CallResult(error=_GONE)
    if seat.can_vote and seat.model:
        profile = await run.models.profile(seat.model)
        answer = await run.ask(
            f"round/{number}/ballot/{seat.id}",
            seat.model,
            seats.opinion_prompt(profile, state, files, seat),
            seats.shape(profile, state, seat),
            check=lambda ballot: seats.as_opinion(ballot, state, seat),
        )
    if answer.value is None:
        failure = SeatFailure(agent_id=seat.id, error=answer.error or "", quote=answer.quote)
        await _change(run, lambda s: _with_failure(s, number, failure))
        return False

    vote = PendingVote(seat.id, seats.as_opinion(answer.value, state, seat))

    def cast(tx: Tx) -> None:
        record.change(tx, run.id, lambda later: vote.cast(later, tx.now), by_run=True)

    # The deadline passed or the seat was deactivated meanwhile, as the next look will find.
    with suppress(Conflict, Forbidden):
        await run.write(cast)
        while not vote.is_cast:
            await asyncio.wrap_future(vote.start_reveal())
            await run.write(cast)
    return True


async def _find_crux(run: Run, state: State, files: Sequence[Attached]) -> None:
    card, notice = await crux.hold_room(run, state, files)

    def keep(later: State) -> State:
        later = _followed_up(later, state.round.number, notice)
        later.rounds[state.round.number - 1].cards = [card] if card else []
        return later

    await _change(run, keep)


async def _argue_against(run: Run, state: State, files: Sequence[Attached]) -> None:
    seat, round = state.seats[0], state.round
    assert seat.model and round.consensus
    prompt = seats.opposing_prompt(await run.models.profile(seat.model), state, files)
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
