"""Three seats on one claim, with the product's own prompts and rules."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from unswayed.models import replies
from unswayed.models.calls import Prompt
from unswayed.models.gateway import Models
from unswayed.models.profiles import Profile
from unswayed.prompts.builder import render
from unswayed.proposals import ballots, examining, moves, seats, voting
from unswayed.proposals.bodies import NewOpinion
from unswayed.proposals.material import Material
from unswayed.proposals.policy import Policy
from unswayed.proposals.resources import Vote, Voter
from unswayed.proposals.state import RoundState, State
from unswayed.store.stamps import now
from unswayed.text import embeddings

Prompter = Callable[[Profile, State, Voter], Prompt]

BRIEFS = {
    "Scientist": "You judge whether the proposed answer is correct, from the science behind it.",
    "Examiner": "You judge whether the proposed answer is correct, by ruling out the others.",
    "Teacher": "You judge whether the proposed answer is correct, by what the question asks.",
}


class CallFailed(Exception):
    """Its row is left out of every arm."""


@dataclass(frozen=True)
class Panel:
    models: Models
    model: str

    def opened(self, title: str, text: str) -> State:
        voters = [
            Voter(id=name, name=name, kind="model", model=self.model, brief=brief)
            for name, brief in BRIEFS.items()
        ]
        return State(
            id="claim",
            project_id="benchmark",
            title=title,
            created_by="benchmark",
            created_at=now(),
            deadline=now() + moves.DEFAULT_DEADLINE,
            policy=Policy(),
            voters=voters,
            rounds=[RoundState(number=1, description=text, started_at=now())],
        )

    async def round(self, state: State, *, in_the_open: bool = False) -> State:
        opinions = await self._opinions(state, _in_the_open if in_the_open else _sealed, 0)
        for seat, opinion in zip(state.seats, opinions, strict=True):
            state = voting.add_opinion(state, now(), seat.id, opinion)
        state = voting.reveal(state, now(), embeddings.embed)
        # The arms differ only in how seats hear each other, so none has a cross-examination.
        return examining.examined(state, now(), state.round.number, {})

    async def to_the_end(self, state: State, *, in_the_open: bool = False) -> State:
        while state.is_live:
            state = await self.round(moves.next_round(state, now()), in_the_open=in_the_open)
        return state

    async def fresh_votes(self, opened: State, draw: int) -> list[Vote]:
        """The first round again, on other seeds."""
        return [opinion.vote for opinion in await self._opinions(opened, _sealed, draw)]

    async def _opinions(self, state: State, prompt_for: Prompter, draw: int) -> list[NewOpinion]:
        return await asyncio.gather(
            *(self._ask(state, seat, prompt_for, draw) for seat in state.seats)
        )

    async def _ask(self, state: State, seat: Voter, prompt_for: Prompter, draw: int) -> NewOpinion:
        profile = await self.models.profile(self.model)
        prompt = prompt_for(profile, state, seat)
        material = Material(state)
        shape, cause = ballots.shape(profile, material, material.whole, seat.id), ""
        for attempt in range(2):
            again = replace(
                prompt.adding(cause.strip()) if cause else prompt, seed=2 * draw + attempt
            )
            reply = await self.models.call(self.model, again, shape.model_json_schema())
            try:
                ballots.check(
                    ballot := replies.parse(reply.text, shape), state, seat.id, is_whole=True
                )
                return ballots.as_opinion([(ballot, material.sources())], state)
            except replies.Unusable as fault:
                cause = f"\n\nYour last try failed. {reply.error or fault}"
        raise CallFailed(cause)


def _sealed(profile: Profile, state: State, seat: Voter) -> Prompt:
    material = Material(state)
    return seats.opinion_prompt(profile, material, seat, None, material.whole)


def _in_the_open(profile: Profile, state: State, seat: Voter) -> Prompt:
    """Names and votes in place of the briefing, and no word on when to change one's mind."""
    proposal = Material(state).render("proposal", profile)
    heard = "\n".join(
        f"- {opinion.agent_id} votes {opinion.vote}: {opinion.reasoning} "
        f"Concerns: {' '.join(opinion.concerns)}"
        for opinion in state.revealed_rounds[-1].opinions
    )
    shared = f"{proposal}\n\nThe panel's last round:\n{heard}"
    sealed = _sealed(profile, state, seat)
    task = sealed.task.replace(render("proposals/reconsider", profile.size), "Vote again.")
    return Prompt.of(shared, task, sealed.max_tokens, sealed.temperature)
