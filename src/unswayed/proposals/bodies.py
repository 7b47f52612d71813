"""What callers send about projects and proposals."""

from typing import Annotated, Any

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field

from unswayed.catalog.resources import PersonaChoice
from unswayed.notify.resources import NewTarget
from unswayed.proposals import concerns
from unswayed.proposals.policy import PolicyChange
from unswayed.proposals.resources import Ruling, Verdict, Vote
from unswayed.text.fields import (
    MAX_DOCUMENT,
    MAX_NOTE,
    Body,
    Document,
    Dollars,
    Id,
    ModelName,
    Name,
    Note,
    Title,
)
from unswayed.text.kinds import TextKind

MAX_VOTERS = 50

Concerns = Annotated[
    list[Annotated[str, Field(max_length=2000)]],
    Field(max_length=20),
    AfterValidator(concerns.at_least_two),
]
Remark = Annotated[str, Field(max_length=MAX_NOTE)]
RoundRead = Annotated[
    int | None, Field(ge=1, description="The round whose text you read. Needed once it is amended.")
]
Targets = Annotated[list[NewTarget], Field(max_length=20)]


class ProjectChange(Body):
    name: Name | None = None
    policy: PolicyChange | None = None
    notify: Targets | None = Field(default=None, description="Replaces the whole list.")


class NewProject(ProjectChange):
    name: Name


class NewProposal(Body):
    """The voters are `required`, and the seats that the pack, the personas or the models make."""

    title: Title
    description: Annotated[str, Field(max_length=MAX_DOCUMENT)] | None = None
    text_kind: TextKind | None = Field(default=None, description="By default diff or markdown.")
    required: Annotated[list[Id], Field(max_length=MAX_VOTERS, description="Names or ids.")] = []
    pack: Id | None = None
    personas: Annotated[list[PersonaChoice], Field(max_length=MAX_VOTERS)] | None = None
    models: Annotated[list[ModelName], Field(max_length=MAX_VOTERS)] | None = None
    seats: bool = Field(default=False, description="Seat the default panel, if no other is named.")
    files: Annotated[list[Id], Field(max_length=20)] = []
    crux: bool = False
    complex: bool = False
    deadline: AwareDatetime | None = None
    ref: Annotated[str, Field(min_length=1, max_length=300)] | None = None
    max_cost: Dollars | None = None
    advisory: bool = Field(
        default=False, description="Records that the asker goes by a consensus held only as quick."
    )


class NewOpinion(Body):
    vote: Vote
    reasoning: Note
    concerns: Concerns
    round: RoundRead = None
    changed_because: Remark | None = None


class NewRound(Body):
    description: Document | None = Field(default=None, description="The amended text.")
    text_kind: TextKind | None = Field(default=None, description="By default a diff, or as it was.")
    note: Remark | None = None
    deadline: AwareDatetime | None = None


class Noted(Body):
    note: Remark | None = None


def _as_verdict(word: Any) -> Any:
    return "approved" if word == "approve" else "rejected" if word == "reject" else word


class NewDecision(Body):
    resolution: Annotated[Verdict, BeforeValidator(_as_verdict, json_schema_input_type=Ruling)]
    note: Note
    round: RoundRead = None


class FlagReview(Body):
    note: Note
    false_alarm: bool = False
