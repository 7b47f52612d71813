"""What a model seat is asked. No prompt holds anything of a round that was not revealed."""

from collections.abc import Sequence

from pydantic import BaseModel, Field, JsonValue, ValidationError
from pydantic.json_schema import SkipJsonSchema

from unswayed.attachments.service import Attached
from unswayed.errors import Invalid
from unswayed.models import names
from unswayed.models.calls import Prompt
from unswayed.models.replies import Unusable
from unswayed.proposals import voting
from unswayed.proposals.bodies import NewOpinion
from unswayed.proposals.briefing import briefing
from unswayed.proposals.passages import passages
from unswayed.proposals.resources import Vote, Voter
from unswayed.proposals.state import State
from unswayed.text import templates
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


def is_slow(seat: Voter) -> bool:
    return names.is_embedded(seat.model or "")


def shape(state: State, seat: Voter) -> type[Ballot]:
    """The embedded model's grammar holds it to two concerns, each on a passage that exists."""
    if not is_slow(seat):
        return OpenBallot
    choices: list[JsonValue] = [*passages(state.round.description, state.round.text_kind)]

    class Chosen(Pointed):
        passage: str = Field(json_schema_extra={"enum": choices} if choices else None)

    class ShortBallot(Ballot):
        concerns: list[Chosen] = Field(json_schema_extra={"minItems": 2, "maxItems": 2})

    class FirstBallot(ShortBallot):
        changed_because: SkipJsonSchema[None] = None

    return ShortBallot if state.earlier_opinion(seat.id) else FirstBallot


def shared_text(state: State, files: Sequence[Attached]) -> str:
    """The same for every seat, so that a model with a cache reads the proposal once."""
    text = state.round.description
    return _render(
        "proposal",
        title=state.title,
        text=for_models(text, state.round.text_kind),
        files=files,
        briefing=briefing(state),
    )


def opinion_prompt(state: State, seat: Voter, shared: str) -> Prompt:
    earlier, text = state.revealed_rounds[-1:], state.round.description
    task = _render(
        "opinion",
        seat=seat,
        earlier=state.earlier_opinion(seat.id),
        amended=any(round.description != text for round in earlier),
        is_diff=state.round.text_kind == "diff",
        short=is_slow(seat),
    )
    if is_slow(seat):
        return Prompt.of(shared, task, max_tokens=450, temperature=0.3)
    return Prompt.of(shared, task, max_tokens=2000)


def opposing_prompt(state: State, seat: Voter, shared: str) -> Prompt:
    task = _render("opposing", verdict=state.round.consensus, short=is_slow(seat))
    return Prompt.of(shared, task, max_tokens=400 if is_slow(seat) else 1000)


def as_opinion(ballot: Ballot, state: State, seat: Voter) -> NewOpinion:
    """Held to the same rules as a person's."""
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


def _render(name: str, **values: object) -> str:
    return templates.render("unswayed.proposals", name, **values)
