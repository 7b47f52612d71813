"""Who a half-filled form would seat, on what, and at what cost. Nothing starts here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from fastapi import APIRouter, Response

from unswayed.catalog import panels
from unswayed.councils import convening
from unswayed.councils.resources import NewCouncil
from unswayed.debates import seating as debates
from unswayed.debates.resources import NewDebate
from unswayed.errors import Conflict, Forbidden, Invalid, NotFound, TooLarge
from unswayed.models import describing, lineup, listing
from unswayed.models.calls import estimate_tokens
from unswayed.orgs import allowance
from unswayed.orgs.callers import Caller
from unswayed.pages import estimates
from unswayed.pages.forms import Form, Sent, body
from unswayed.pages.rendering import render
from unswayed.pages.visits import Visit
from unswayed.proposals import opening, projects
from unswayed.proposals.bodies import NewProposal
from unswayed.text.kinds import kind_of

router = APIRouter()

# Stands for the title, question or topic, which has no bearing on who sits.
_UNWRITTEN = "?"


@dataclass(frozen=True)
class Seating:
    # A name, and the model that plays it. A person or an outside agent has none.
    places: list[tuple[str, str | None]]
    calls: list[estimates.Calls]
    left_out: list[str]
    # The chair or the judge, and its model.
    roles: dict[str, str] = field(default_factory=dict)

    @property
    def models(self) -> list[str]:
        return [model for _, model in self.places if model]


@router.post("/seating/{kind}")
def preview(visit: Visit, kind: Literal["proposal", "debate", "council"], sent: Form) -> Response:
    me = visit.me
    me.must_be_member("choose who sits")
    try:
        seating = _KINDS[kind](me, sent)
    except (Invalid, NotFound, Conflict, TooLarge) as error:
        return render("parts/seating.html", refusal=error.detail)
    used, is_capped = {*seating.models, *seating.roles.values()}, bool(sent.optional("max_cost"))
    faults = {model: fault for model in used if (fault := _fault(me, model, is_capped))}
    usable = used - faults.keys()
    return render(
        "parts/seating.html",
        refusal=None,
        seating=seating,
        faults=faults,
        prices={model: describing.price(model, me.settings) for model in usable},
        makers={lineup.maker(model) for model in usable.intersection(seating.models)},
        estimate=None
        if faults
        else estimates.of(seating.calls, lambda model: listing.price(model, me.settings)),
    )


def _fault(me: Caller, model: str, is_capped: bool) -> str | None:
    try:
        allowance.check_name(me, model)
        allowance.check_costs(me, [model], 1 if is_capped else None)
    except (Forbidden, Invalid) as error:
        return error.detail
    return None


def _proposal(me: Caller, sent: Sent) -> Seating:
    new, (text, kind) = body(NewProposal, title=_UNWRITTEN, **sent.voters()), sent.description()
    with me.tenant.read() as tx:
        policy = projects.find(tx, me, sent.text("project")).policy
        voters, left_out = opening.seat(tx, me, new, kind or kind_of(text), policy)
    models = [voter.model for voter in voters if voter.model]
    calls = estimates.proposal(models, estimate_tokens(text), policy.max_rounds)
    return Seating([(voter.name, voter.model) for voter in voters], calls, left_out)


def _debate(me: Caller, sent: Sent) -> Seating:
    limits = sent.filled("max_messages", "max_rooms")
    panel, terms = debates.seat(me, body(NewDebate, topic=_UNWRITTEN, **sent.panel(), **limits))
    models, text = [seat.model for seat in panel.seats], estimate_tokens(sent.text("topic"))
    calls = estimates.debate(models, terms, text)
    return Seating(_places(panel), calls, panel.left_out, {"Judge": terms.judge})


def _council(me: Caller, sent: Sent) -> Seating:
    new = body(NewCouncil, question=_UNWRITTEN, **sent.panel(), **sent.filled("chair"))
    with me.tenant.read() as tx:
        panel, chair = convening.seat(tx, me.settings, new)
    models, text = [seat.model for seat in panel.seats], estimate_tokens(sent.text("question"))
    calls = estimates.council(models, chair, text)
    return Seating(_places(panel), calls, panel.left_out, {"Chair": chair})


def _places(panel: panels.Panel) -> list[tuple[str, str | None]]:
    return [(seat.name, seat.model) for seat in panel.seats]


_KINDS: dict[str, Callable[[Caller, Sent], Seating]] = {
    "proposal": _proposal,
    "debate": _debate,
    "council": _council,
}
