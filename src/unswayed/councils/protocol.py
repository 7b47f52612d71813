"""A council from question to synthesis. Nothing that is stored is asked for again."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from unswayed.attachments import service as attachments
from unswayed.catalog.resources import Seat
from unswayed.councils import ballots, blinding, chairing, tally
from unswayed.councils.prompting import Prompts
from unswayed.councils.resources import MemberAnswer, Stage
from unswayed.councils.state import Ballot, State, load, update
from unswayed.models.calls import Prompt
from unswayed.runs.offering import with_tools
from unswayed.runs.run import CallResult, Failed, Run, together
from unswayed.runs.tools import Tools
from unswayed.store.tenant import Tx

T = TypeVar("T")


async def advance(run: Run) -> None:
    state, files = await run.read(lambda tx: (load(tx, run.id), attachments.texts(tx, run.id)))
    profiles = {model: await run.models.profile(model) for model in state.models}
    prompts = Prompts(state, files, profiles, await run.snapshot())

    if state.stage == "answers":
        due = [seat for seat in state.seats if seat.id not in state.said]
        replies = await together(_answer(run, state, prompts, seat) for seat in due)
        _stop_at_a_cap(replies)
        if not state.said:
            causes = dict.fromkeys(reply.full_error for reply in replies)
            raise Failed(f"No member answered. {' '.join(causes)}")
        overlong = prompts.overlong()
        _stop_at_a_cap(await together(_shorten(run, state, prompts, seat) for seat in overlong))
        await _enter(run, state, _after_answers(len(state.said)))

    if state.stage == "rankings":
        counted = {ballot.member for ballot in state.ballots if ballot.order}
        due = [state.seat(member) for member in state.said if member not in counted]
        _stop_at_a_cap(await together(_rank(run, state, prompts, seat) for seat in due))
        await _enter(run, state, "synthesis")

    if state.stage == "synthesis" or state.rewrite:
        await chairing.synthesise(run, state, prompts)


async def _answer(run: Run, state: State, prompts: Prompts, seat: Seat) -> CallResult[str]:
    path, prompt = f"answers/{seat.id}", prompts.answer(seat)
    reply = await _look_and_ask(run, prompts, seat, path, prompt, run.say)
    if not reply.capped:
        await run.write(lambda tx: _record(tx, state, prompts, _as_answer(seat, reply)))
    return reply


async def _shorten(run: Run, state: State, prompts: Prompts, seat: Seat) -> CallResult[str]:
    """Nobody reads a part of an answer, so its author writes it again, still alone."""
    path, prompt = f"answers/{seat.id}/shorter", prompts.shorter_answer(seat)
    reply = await _look_and_ask(run, prompts, seat, path, prompt, partial(run.say, tries=1))
    if reply.value and len(reply.value) < len(state.said[seat.id]):
        prompts.note(f"{seat.name} answered again, since its first answer was too long to be read.")
        await run.write(lambda tx: _record(tx, state, prompts, _as_answer(seat, reply)))
    return reply


async def _look_and_ask(
    run: Run,
    prompts: Prompts,
    seat: Seat,
    path: str,
    prompt: Prompt,
    call: Callable[..., Awaitable[CallResult[T]]],
) -> CallResult[T]:
    """Makes `call`, which is `run.say` or `run.ask`, with whatever the member can look up."""

    async def ask(path: str, tools: Tools | None) -> CallResult[T]:
        if run.settings.file.tools and not (tools and tools.config.tools):
            prompts.note(f"{seat.model} could not use the tools that the settings name.")
        whole = await prompts.with_repository(seat.model, prompt, has_tools=tools is not None)
        return await call(path, seat.model, whole, tools=tools)

    return await with_tools(run, await run.models.profile(seat.model), path, ask)


def _as_answer(seat: Seat, reply: CallResult[str]) -> MemberAnswer:
    return MemberAnswer(
        member=seat.id,
        model=seat.model,
        content=reply.value,
        error=reply.full_error or None,
        looked_up=list(dict.fromkeys(lookup.label for lookup in reply.looked_up)),
    )


async def _rank(
    run: Run, state: State, prompts: Prompts, seat: Seat
) -> CallResult[ballots.RankerReply]:
    labels = blinding.labels(blinding.ring(state.said, state.id), seat.id)
    # A spoilt ballot keeps its dissent.
    dissent = next((old.dissent for old in state.ballots if old.member == seat.id), None)
    ballot = Ballot(member=seat.id, labels=labels, dissent=dissent)

    def count(reply: ballots.RankerReply) -> None:
        ballot.dissent = ballots.dissent(reply) or ballot.dissent
        ballot.order, ballot.reasons = ballots.order(reply, labels), reply.reasons

    path, prompt = f"rankings/{seat.id}", prompts.ranking(seat, labels)
    ask = partial(run.ask, shape=ballots.shape(tuple(labels)), check=count)
    reply = await _look_and_ask(run, prompts, seat, path, prompt, ask)
    if not reply.capped:
        ballot.error = reply.full_error or None
        await run.write(lambda tx: _record(tx, state, prompts, ballot))
    return reply


def _record(tx: Tx, state: State, prompts: Prompts, new: MemberAnswer | Ballot) -> None:
    """Saves it in the order of the seats. A run that resumes announces no failure twice."""
    field, noun = ("ballots", "ranking") if isinstance(new, Ballot) else ("answers", "answer")
    known = {old.member: old for old in getattr(state, field)}
    if known.get(new.member) != new:
        known[new.member] = new
        in_order = [known[seat.id] for seat in state.seats if seat.id in known]
        update(tx, state, **{field: in_order}, notices=prompts.notices)
        verb = "failed" if new.error else "finished"
        tx.emit(f"{noun}.{verb}", state.id, member=new.member, error=new.error)


def _after_answers(answers: int) -> Stage:
    if answers >= tally.FEWEST_TO_RANK:
        return "rankings"
    return "synthesis" if answers > 1 else "done"


async def _enter(run: Run, state: State, stage: Stage) -> None:
    def enter(tx: Tx) -> None:
        update(tx, state, stage=stage)
        if stage != "done":
            tx.emit("stage.started", state.id, stage=stage)

    await run.write(enter)


def _stop_at_a_cap(replies: list[CallResult[Any]]) -> None:
    """Fails the run if a cap stopped a call: going on without that member would skew it."""
    if capped := [reply for reply in replies if reply.capped]:
        raise Failed(capped[0].full_error)
