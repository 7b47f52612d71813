"""The shape of a model seat's opinion, and how code checks it."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, JsonValue, ValidationError, create_model
from pydantic.json_schema import SkipJsonSchema

from unswayed.errors import Invalid
from unswayed.models.profiles import Profile
from unswayed.models.replies import Unusable
from unswayed.proposals import concerns, options, passages, voting
from unswayed.proposals.bodies import MAX_CONCERN, NewConcern, NewOpinion
from unswayed.proposals.material import Material, Reading
from unswayed.proposals.resources import Severity, Vote
from unswayed.proposals.state import State
from unswayed.runs.quotes import Sources
from unswayed.runs.resources import Citation
from unswayed.text.fields import MAX_NOTE, refusal

MOST_CONCERNS = 20
_ANY_OPTION = "(not one option)"
# In characters. A small model can loop inside a text until its tokens run out.
_SHORT: dict[str, JsonValue] = {"maxLength": 400}
# A concern that comes as one sentence is read, but never asked for.
_Unshaped = Annotated[str, SkipJsonSchema()]


def _all_required(schema: dict[str, Any]) -> None:
    schema["required"] = list(schema["properties"])
    for field in schema["properties"].values():
        field.pop("default", None)


# Every field is asked for. A default only forgives a server that holds no model to that.
class Asked(BaseModel, json_schema_extra=_all_required):
    pass


# A model writes in the order of the fields: it points, explains, and only then judges.
class DocumentConcern(Asked):
    quote: str | None = None
    option: SkipJsonSchema[str | None] = None
    risk: str
    fix: str | None = None
    severity: Severity = "minor"


class _InAFile(Asked):
    path: str | None = None
    line: int | None = None


class CodeConcern(DocumentConcern, _InAFile):
    pass


class Ballot(Asked):
    concerns: Sequence[DocumentConcern | str]
    rationale: str
    choice: SkipJsonSchema[str | None] = None
    vote: Vote
    changed_because: str | None = None

    @property
    def all_concerns(self) -> Sequence[DocumentConcern | str]:
        return self.concerns


# A small model invents its concerns if it finds none, and then believes them. So it votes first.
class _Compared(Asked):
    old_code_does: str = Field(default="", json_schema_extra=_SHORT)
    new_code_does: str = Field(default="", json_schema_extra=_SHORT)
    what_is_lost: str = Field(default="", json_schema_extra=_SHORT)
    rationale: str
    vote: Vote


# Asked for two concerns about one line, a small model writes the same one twice.
class _WithATest(Ballot, _Compared):
    test_to_add: str = Field(default="", json_schema_extra=_SHORT)

    @property
    def all_concerns(self) -> Sequence[DocumentConcern | str]:
        return [*self.concerns, *filter(None, [self.test_to_add.strip()])]


class CheckedConcern(NewConcern):
    quote: str | None = None
    quoted: bool = False
    removed: bool = False
    fix: str | None = None


_Unasked = SkipJsonSchema[str | None]


class SeatOpinion(NewOpinion):
    """It may join the ballots on several parts, and so has no limit on concerns."""

    concerns: Annotated[Sequence[CheckedConcern], AfterValidator(concerns.at_least_two)]


def shape(profile: Profile, material: Material, reading: Reading, seat: str) -> type[Ballot]:
    """A model that misquotes is held to two concerns, each on a passage that exists."""
    state = material.state
    concern: Any = CodeConcern if material.is_diff else DocumentConcern
    count: dict[str, JsonValue] = {"minItems": 2}
    base: type[Ballot] = Ballot
    fields: dict[str, Any] = {}
    if not profile.limits.quotes_passages:
        base, asked = (_WithATest, 1) if material.is_diff else (Ballot, 2)
        concern, count = _chosen(material, reading), {"minItems": asked, "maxItems": asked}
        fields["rationale"] = (str, Field(json_schema_extra=_SHORT))
        if not state.earlier_opinion(seat):
            fields["changed_because"] = (_Unasked, None)
    if offered := options.in_order_for(seat, state.id, state.options):
        fields["choice"] = _among(offered, str)
        option = _among([*offered, _ANY_OPTION], str)
        concern = create_model("Concern", __base__=concern, option=option)
    either: Any = concern | _Unshaped
    fields["concerns"] = (list[either], Field(json_schema_extra=count))
    return create_model("Opinion", __base__=base, **fields)


def _among(choices: Sequence[Any], kind: type) -> Any:
    """A field that asks for one of these, and reads any."""

    def write(schema: dict[str, Any]) -> None:
        if choices:
            del schema["anyOf"]
            schema.update(enum=list(choices), type="string" if kind is str else "integer")

    return (kind | None, Field(default=None, json_schema_extra=write))


def _chosen(material: Material, reading: Reading) -> Any:
    fields: dict[str, Any] = {
        "risk": (str, Field(json_schema_extra=_SHORT)),
        "fix": (str, Field(default="", json_schema_extra=_SHORT)),
    }
    if not material.is_diff:
        quote = _among(passages.of_document(material.text), str)
        return create_model("Concern", __base__=DocumentConcern, quote=quote, **fields)
    changed = [row for row in reading.rows if row.is_change]
    fields["path"] = _among(passages.spread([row.path or "" for row in changed]), str)
    fields["line"] = _among(sorted({row.line or 1 for row in changed})[: passages.MOST], int)
    fields["quote"] = _among(passages.of_diff(changed), str)
    return create_model("Concern", __base__=CodeConcern, **fields)


def check(ballot: Ballot, state: State, seat: str, *, is_whole: bool) -> None:
    """Raises `Unusable` where a person's opinion would be refused."""
    if len(ballot.all_concerns) > MOST_CONCERNS:
        raise Unusable(f"Give at most {MOST_CONCERNS} concerns.")
    try:
        opinion = as_opinion([(ballot, None)], state)
        if is_whole:
            voting.reason_for_change(state, seat, opinion)
    except ValidationError as error:
        raise Unusable(refusal(error).detail) from None
    except Invalid as error:
        raise Unusable(error.detail) from None


def as_opinion(
    ballots: Sequence[tuple[Ballot, Sources | None]], state: State, *, trusts_lines: bool = True
) -> SeatOpinion:
    """From a ballot on each part. It approves only if every one does."""
    order: tuple[Vote, ...] = ("reject", "abstain", "approve")
    vote = min((ballot.vote for ballot, _ in ballots), key=order.index)
    deciding = [ballot for ballot, _ in ballots if ballot.vote == vote]
    others = [ballot for ballot, _ in ballots if ballot.vote != vote]
    reasoning = "\n\n".join(concerns.without_repeats(one.rationale for one in deciding + others))
    because = next((one.changed_because for one in deciding if one.changed_because), None)
    return SeatOpinion(
        vote=vote,
        choice=deciding[0].choice if state.options and vote == "approve" else None,
        reasoning=reasoning[:MAX_NOTE],
        concerns=[
            _checked(concern, sources, state.options, trusts_lines)
            for ballot, sources in ballots
            for concern in ballot.all_concerns
        ],
        changed_because=because or (deciding[0].rationale if len(ballots) > 1 else None),
        round=state.round.number,
    )


def cited(path: str | None, line: int | None, quote: str | None) -> Citation:
    """What a model gave, without the blanks and zeros that stand for nothing."""
    path = (path or "").strip()[:1000] or None
    line = line if path and line and 0 < line < 10**9 else None
    return Citation(
        path=path, line=line, quote=quote[:MAX_CONCERN] if quote and quote.strip() else None
    )


def _checked(
    concern: DocumentConcern | str,
    sources: Sources | None,
    offered: Sequence[str],
    trusts_lines: bool,
) -> CheckedConcern:
    if isinstance(concern, str):
        return CheckedConcern(text=concern, severity="minor")
    path, line = (concern.path, concern.line) if isinstance(concern, CodeConcern) else (None, None)
    citation = cited(path, line, concern.quote)
    if sources:
        citation = sources.check(citation)
        if not (citation.quoted or trusts_lines):
            anywhere = sources.check(Citation(quote=citation.quote))
            citation = anywhere if anywhere.quoted else citation
    fix = (concern.fix or "").strip()[:MAX_CONCERN] or None
    return CheckedConcern(
        text=concern.risk,
        severity=concern.severity,
        fix=fix,
        option=options.find(offered, concern.option or ""),
        **citation.model_dump(),
    )
