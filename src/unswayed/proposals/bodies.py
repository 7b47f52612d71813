"""What callers send about projects and proposals."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field, model_validator

from unswayed.catalog.resources import PersonaChoice
from unswayed.notify.resources import NewTarget
from unswayed.proposals import concerns
from unswayed.proposals.options import MOST, distinct, offered
from unswayed.proposals.policy import MAX_VOTERS, Agents, MaxRounds, PolicyChange, Quorum
from unswayed.proposals.resources import (
    Closed,
    ConcernDetail,
    Ruling,
    Severity,
    Verdict,
    Vote,
)
from unswayed.snapshots.resources import SnapshotId
from unswayed.text.fields import (
    MAX_DOCUMENT,
    MAX_NOTE,
    Body,
    Document,
    Dollars,
    Filled,
    Id,
    ModelName,
    Name,
    Note,
    Title,
)
from unswayed.text.kinds import TextKind

MAX_CONCERN = 2000

Path = Annotated[str, Field(min_length=1, max_length=1000)]
Option = Annotated[str, Field(max_length=1000)]
Options = Annotated[list[Title], Field(max_length=10 * MOST), AfterValidator(distinct)]
Condition = Annotated[str, Field(max_length=MAX_CONCERN), Filled]
Remark = Annotated[str, Field(max_length=MAX_NOTE)]
RoundRead = Annotated[
    int | None, Field(ge=1, description="The round whose text you read. Needed once it is amended.")
]
Targets = Annotated[list[NewTarget], Field(max_length=20)]


class ProjectChange(Body):
    name: Name | None = None
    policy: PolicyChange | None = None
    notify: Targets | None = Field(default=None, description="Replaces the whole list.")
    private: bool | None = None
    members: Annotated[list[Id], Field(max_length=1000, description="Names or ids.")] | None = None


class NewProject(ProjectChange):
    name: Name


class SkippedFile(Body):
    path: Path
    reason: Name


class NewProposal(Body):
    """The voters are `required`, and the seats that the pack, the personas or the models make."""

    title: Title
    description: Annotated[str, Field(max_length=MAX_DOCUMENT)] | None = None
    text_kind: TextKind | None = Field(default=None, description="By default diff or markdown.")
    options: Options = []
    supersedes: Id | None = Field(default=None, description="The decision that it would replace.")
    cites: Annotated[list[Id], Field(max_length=10, description="Decisions to be read.")] = []
    required: Agents = []
    pack: Id | None = None
    personas: Annotated[list[PersonaChoice], Field(max_length=MAX_VOTERS)] | None = None
    models: Annotated[list[ModelName], Field(max_length=MAX_VOTERS)] | None = None
    seats: bool = Field(default=False, description="Seat the default panel, if no other is named.")
    files: Annotated[list[Id], Field(max_length=20)] = []
    snapshot: SnapshotId = None
    rules: Annotated[list[Id], Field(max_length=20, description="Files that bind every seat.")] = []
    skipped: Annotated[list[SkippedFile], Field(max_length=1500)] = []
    crux: bool = False
    complex: bool = False
    max_rounds: MaxRounds | None = Field(default=None, description="For admins.")
    quorum: Quorum | None = Field(default=None, description="For admins.")
    deadline: AwareDatetime | None = None
    ref: Annotated[str, Field(min_length=1, max_length=300)] | None = None
    max_cost: Dollars | None = None
    advisory: bool = Field(
        default=False, description="Records that the asker goes by a consensus held only as quick."
    )


class NewConcern(Body):
    text: Annotated[str, Field(max_length=MAX_CONCERN)]
    severity: Severity | None = Field(
        default=None, description="By default major with a vote to reject, and else minor."
    )
    path: Path | None = None
    line: Annotated[int, Field(ge=1, le=10**9)] | None = None
    option: Option | None = Field(default=None, description="If it is about one option alone.")

    @model_validator(mode="after")
    def _line_needs_path(self) -> Self:
        if self.line and not self.path:
            raise ValueError("A line needs the path of its file")
        return self

    def detail(self, vote: Vote, options: Sequence[str]) -> ConcernDetail:
        severity = self.severity or ("major" if vote == "reject" else "minor")
        option = offered(options, self.option, "option") if self.option else None
        return ConcernDetail(**self.model_dump() | {"severity": severity, "option": option})


def _as_concern(given: Any) -> Any:
    return {"text": given} if isinstance(given, str) else given


_TextOrConcern = Annotated[
    NewConcern, BeforeValidator(_as_concern, json_schema_input_type=str | NewConcern)
]


class NewOpinion(Body):
    vote: Vote
    reasoning: Note
    concerns: Annotated[
        Sequence[_TextOrConcern], Field(max_length=20), AfterValidator(concerns.at_least_two)
    ]
    choice: Option | None = Field(default=None, description="One of the options, with approve.")
    conditions: Annotated[
        list[Condition], Field(max_length=20, description="You approve only if each is met.")
    ] = []
    round: RoundRead = None
    changed_because: Remark | None = None


class NewAnswer(Body):
    state: Closed
    note: Note


class NewRound(Body):
    description: Document | None = Field(default=None, description="The amended text.")
    text_kind: TextKind | None = Field(default=None, description="By default a diff, or as it was.")
    note: Remark | None = None
    deadline: AwareDatetime | None = None


class Noted(Body):
    note: Remark | None = None


class NewDeadline(Noted):
    deadline: AwareDatetime


def _as_verdict(word: Any) -> Any:
    return "approved" if word == "approve" else "rejected" if word == "reject" else word


Ruled = Annotated[Verdict, BeforeValidator(_as_verdict, json_schema_input_type=Ruling)]


class NewOutcome(Noted):
    resolution: Ruled
    choice: Option | None = None


class NewDecision(Body):
    resolution: Ruled
    note: Note
    choice: Option | None = Field(default=None, description="By default the voters' consensus.")
    round: RoundRead = None


class FlagReview(Body):
    note: Note
    false_alarm: bool = False
