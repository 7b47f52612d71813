"""A council from question to synthesis. A stage that has closed is never run again."""

from typing import Any

from unswayed.attachments import service as attachments
from unswayed.catalog.resources import Seat
from unswayed.councils import ballots, blinding, chairing, tally
from unswayed.councils.fitting import Window
from unswayed.councils.minutes import Minutes
from unswayed.councils.papers import Papers
from unswayed.councils.resources import Answer, Stage
from unswayed.councils.state import Ballot, State, load
from unswayed.runs import run as calls
from unswayed.runs.run import Failed, Run, together


async def advance(run: Run) -> None:
    state, files = await run.read(lambda tx: (load(tx, run.id), attachments.texts(tx, run.id)))
    papers = Papers(state, files, await _smallest_window(run, state))
    minutes = Minutes(run, state)
    await minutes.during(_Sitting(run, state, papers, minutes).hold())


class _Sitting:
    def __init__(self, run: Run, state: State, papers: Papers, minutes: Minutes) -> None:
        self.run, self.state, self.papers, self.minutes = run, state, papers, minutes

    async def hold(self) -> None:
        state = self.state
        if state.stage == "answers":
            replies = await together(map(self._answer, state.seats))
            await self._stop_at_a_cap(replies)
            if not state.said:
                causes = dict.fromkeys(reply.full_error for reply in replies)
                await self._fail(f"No member answered. {' '.join(causes)}")
            if len(state.said) >= tally.FEWEST_TO_RANK:
                self._enter("rankings")
                await self.minutes.close_stage()
            else:
                self._enter("synthesis" if len(state.said) > 1 else "done")
        if state.stage == "rankings":
            drawn = blinding.ring(state.said, state.id)
            await self._stop_at_a_cap(await together(self._rank(one, drawn) for one in state.said))
            self._enter("synthesis")
        if state.stage == "synthesis" or state.rewrite:
            if error := await chairing.synthesise(self.run, state, self.papers, self.minutes):
                await self._fail(error)
            self._enter("done")
        await self.minutes.commit()

    async def _answer(self, seat: Seat) -> calls.Answer[str]:
        reply = await self.run.say(f"answer/{seat.id}", seat.model, self.papers.to_answer(seat))
        if not reply.capped:
            error = reply.full_error or None
            answer = Answer(member=seat.id, model=seat.model, content=reply.value, error=error)
            self._record("answers", "answer", answer)
        return reply

    async def _rank(self, member: str, drawn: list[str]) -> calls.Answer[ballots.Verdict]:
        seat, labels = self.state.seat(member), blinding.labels(drawn, member)
        ballot = Ballot(
            member=member, labels=labels, order=[], reasons=None, dissent=None, error=None
        )

        def count(verdict: ballots.Verdict) -> None:
            ballot.dissent = ballots.dissent(verdict) or ballot.dissent
            ballot.order, ballot.reasons = ballots.order(verdict, labels), verdict.reasons

        prompt, shape = self.papers.to_rank(seat, labels), ballots.shape(tuple(labels))
        reply = await self.run.ask(f"ranking/{member}", seat.model, prompt, shape, check=count)
        if not reply.capped:
            ballot.error = reply.full_error or None
            self._record("ballots", "ranking", ballot)
        return reply

    def _record(self, field: str, noun: str, new: Answer | Ballot) -> None:
        """In the order of the seats. A run that resumes does not announce the same one twice."""
        known = {old.member: old for old in getattr(self.state, field)}
        if known.get(new.member) != new:
            known[new.member] = new
            in_order = [known[seat.id] for seat in self.state.seats if seat.id in known]
            self.minutes.change(**{field: in_order})
            self.minutes.notice(*self.papers.notices)
            verb = "failed" if new.error else "finished"
            self.minutes.note(f"{noun}.{verb}", member=new.member, error=new.error)

    def _enter(self, stage: Stage) -> None:
        self.minutes.change(stage=stage)
        if stage != "done":
            self.minutes.note("stage.started", stage=stage)

    async def _stop_at_a_cap(self, replies: list[calls.Answer[Any]]) -> None:
        """A cap is no member's failure, and going on without them would skew the result."""
        if capped := [reply for reply in replies if reply.capped]:
            await self._fail(capped[0].full_error)

    async def _fail(self, error: str) -> None:
        await self.minutes.commit()
        raise Failed(error)


async def _smallest_window(run: Run, state: State) -> Window | None:
    known = []
    for model in sorted({state.chair, *(seat.model for seat in state.seats)}):
        if tokens := (await run.models.profile(model)).window:
            known.append(Window(model, tokens))
    return min(known, key=lambda window: window.tokens, default=None)
