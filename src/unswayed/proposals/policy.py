"""How strict a project is. A proposal copies its project's policy when it opens."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, field_validator

from unswayed.text.fields import Body, Id

Reason = Literal[
    "instant_consensus",
    "no_concerns",
    "identical_reasoning",
    "complex_unanimity",
    "echoed_reasoning",
    "caved",
    "opposed_before",
    "open_blocker",
]
Treatment = Literal["hold", "show", "off"]

MAX_VOTERS = 50

MaxRounds = Annotated[int, Field(ge=1, le=10)]
Quorum = Annotated[int, Field(ge=2, le=MAX_VOTERS)]
Agents = Annotated[list[Id], Field(max_length=MAX_VOTERS, description="Names or ids.")]
_Seconds = Annotated[float, Field(ge=0, le=1e8, allow_inf_nan=False)]
_FLAGS: dict[Reason, Treatment] = {
    "instant_consensus": "hold",
    "no_concerns": "hold",
    "identical_reasoning": "hold",
    "complex_unanimity": "hold",
    "echoed_reasoning": "show",
    "caved": "hold",
    "opposed_before": "hold",
    "open_blocker": "hold",
}


class Policy(BaseModel):
    max_rounds: int = 3
    crux: bool = False
    flags: dict[Reason, Treatment] = _FLAGS
    instant_seconds: float = 60
    overlap: float = 0.8
    complex_words: int = 300
    complex_seconds: float = 300
    required_voters: list[str] = Field(default=[], description="They sit on every proposal.")
    deciders: list[str] = Field(default=[], description="If any, only they and admins decide.")
    quorum: int | None = Field(default=None, description="By default all must vote.")
    max_error: float | None = Field(default=None, description="The most that a trusted panel errs.")
    spot_checks: float = Field(default=0.1, description="The share that goes to a person anyway.")

    @field_validator("flags")
    @classmethod
    def _with_defaults(cls, flags: dict[Reason, Treatment]) -> dict[Reason, Treatment]:
        """A flag that is newer than a stored policy gets its default."""
        return _FLAGS | flags


class PolicyChange(Body):
    """What is left out stays as it is."""

    max_rounds: MaxRounds | None = None
    crux: bool | None = None
    flags: dict[Reason, Treatment] = {}
    instant_seconds: _Seconds | None = None
    overlap: Annotated[float, Field(ge=0, le=1)] | None = None
    complex_words: Annotated[int, Field(ge=0, le=10**9)] | None = None
    complex_seconds: _Seconds | None = None
    required_voters: Agents | None = None
    deciders: Agents | None = None
    quorum: Quorum | None = Field(default=None, description="With null, all must vote.")
    max_error: Annotated[float, Field(gt=0, le=0.5)] | None = Field(
        default=None, description="With null, no panel is trusted."
    )
    spot_checks: Annotated[float, Field(ge=0, le=1)] | None = None

    def applied_to(self, policy: Policy) -> Policy:
        changed = self.model_dump(exclude_none=True) | {"flags": policy.flags | self.flags}
        changed |= self.model_dump(include={"quorum", "max_error"}, exclude_unset=True)
        return policy.model_copy(update=changed)
