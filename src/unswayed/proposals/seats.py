"""What a model seat is asked. No prompt holds anything of a round that was not revealed."""

from collections.abc import Sequence

from pydantic import BaseModel, Field, JsonValue, ValidationError
from pydantic.json_schema import SkipJsonSchema

from unswayed.attachments.service import Attached
from unswayed.errors import Invalid
from unswayed.models.calls import Prompt
from unswayed.models.profiles import Profile
from unswayed.models.replies import Unusable
from unswayed.prompts.builder import build, render
from unswayed.prompts.fences import Fenced
from unswayed.proposals import voting
from unswayed.proposals.bodies import NewOpinion
from unswayed.proposals.briefing import briefing
from unswayed.proposals.passages import passages
from unswayed.proposals.resources import Vote, Voter
from unswayed.proposals.state import State
from unswayed.text.fields import refusal
from unswayed.text.kinds import for_models


class Pointed(BaseModel):
    passage: str
    risk: str


# A model writes in this order, so it finds the faults, weighs them, and only then votes.
class Ballot(BaseModel):
    concerns: Sequence[str | Pointed]
    rationale: str
    vote: Vote
    changed_because: str | None = None


class OpenBallot(Ballot):
    concerns: list[str] = Field(json_schema_extra={"minItems": 2})


def shape(profile: Profile, state: State, seat: Voter) -> type[Ballot]:
    """A model that misquotes is held to two concerns, each on a passage that exists."""
    if profile.limits.quotes_passages:
        return OpenBallot
    choices: list[JsonValue] = [*passages(state.round.description, state.round.text_kind)]

    class Chosen(Pointed):
        passage: str = Field(json_schema_extra={"enum": choices} if choices else None)

    class ShortBallot(Ballot):
        concerns: list[Chosen | SkipJsonSchema[str]] = Field(
            json_schema_extra={"minItems": 2, "maxItems": 2}
        )

    class FirstBallot(ShortBallot):
        changed_because: SkipJsonSchema[str | None] = None

    return ShortBallot if state.earlier_opinion(seat.id) else FirstBallot


def opinion_prompt(
    profile: Profile, state: State, files: Sequence[Attached], seat: Voter
) -> Prompt:
    earlier, text = state.revealed_rounds[-1:], state.round.description
    return build(
        profile,
        "proposals/opinion",
        shared=_shared(profile, state, files),
        seat=seat,
        earlier=state.earlier_opinion(seat.id),
        amended=any(round.description != text for round in earlier),
        is_diff=state.round.text_kind == "diff",
    )


def opposing_prompt(profile: Profile, state: State, files: Sequence[Attached]) -> Prompt:
    shared = _shared(profile, state, files)
    return build(profile, "proposals/opposing", shared=shared, verdict=state.round.consensus)


def with_proposal(
    template: str, profile: Profile, state: State, files: Sequence[Attached], **values: object
) -> Fenced:
    text = for_models(state.round.description, state.round.text_kind)
    return render(
        f"proposals/{template}", profile.size, title=state.title, text=text, files=files, **values
    )


def _shared(profile: Profile, state: State, files: Sequence[Attached]) -> list[Fenced]:
    """The same for every seat, and the first for every round, so a cache reads each once."""
    shared = [with_proposal("proposal", profile, state, files)]
    if arguments := briefing(state):
        shared.append(render("proposals/arguments", profile.size, briefing=arguments))
    return shared


def as_opinion(ballot: Ballot, state: State, seat: Voter) -> NewOpinion:
    """Turns a ballot into an opinion, under the same rules as a person's."""
    try:
        opinion = NewOpinion(
            vote=ballot.vote,
            reasoning=ballot.rationale,
            concerns=[
                c if isinstance(c, str) else f"“{c.passage}” {c.risk}" for c in ballot.concerns
            ],
            changed_because=ballot.changed_because,
            round=state.round.number,
        )
        voting.reason_for_change(state, seat.id, opinion)
    except ValidationError as error:
        raise Unusable(refusal(error).detail) from None
    except Invalid as error:
        raise Unusable(error.detail) from None
    return opinion
