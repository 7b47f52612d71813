import re
from itertools import zip_longest

from fastapi import APIRouter, Response

from unswayed.pages import comparisons
from unswayed.pages.choices import Choices
from unswayed.pages.forms import Form, Sent, body
from unswayed.pages.visits import Visit, Visitor
from unswayed.proposals import opening, projects, reading, service, wording
from unswayed.proposals.amendments import amendments
from unswayed.proposals.bodies import (
    FlagReview,
    NewAnswer,
    NewDeadline,
    NewDecision,
    NewOpinion,
    NewOutcome,
    NewProposal,
    NewRound,
    Noted,
)
from unswayed.proposals.resources import Project, Status
from unswayed.store.paging import Paging

router = APIRouter()

# A bare number is a line too, so that it is refused for want of a file.
_LINE = re.compile(r"(?:^|:)(\d+)$")


@router.get("/proposals")
def all_proposals(visit: Visit, status: Status | None = None) -> Response:
    return _list(visit, None, status)


@router.get("/projects/{id}/proposals")
def project_proposals(visit: Visit, id: str, status: Status | None = None) -> Response:
    return _list(visit, projects.get(visit.me, id), status)


def _list(visit: Visitor, project: Project | None, status: Status | None) -> Response:
    id = project.id if project else None
    page = reading.listing(visit.me, visit.paging, project=id, status=status, search=visit.search)
    return visit.page(
        "proposals/list.html", page=page, project=project, status=status, choices=Choices(visit.me)
    )


@router.get("/escalations")
def escalations(visit: Visit, flagged_after: str | None = None) -> Response:
    return visit.page(
        "proposals/escalations.html",
        queue=reading.escalations(visit.me, visit.paging),
        flagged=reading.flagged(visit.me, Paging(visit.paging.limit, flagged_after)),
    )


@router.post("/proposals")
def open_proposal(visit: Visit, sent: Form) -> Response:
    text, kind = sent.description()
    new = body(
        NewProposal,
        title=sent.text("title"),
        description=text,
        text_kind=kind,
        options=sent.lines("options") or [],
        supersedes=sent.optional("supersedes"),
        cites=sent.texts("cites"),
        files=sent.attachments(visit.me),
        crux=sent.ticked("crux"),
        complex=sent.ticked("complex"),
        deadline=sent.deadline(),
        **sent.voters(),
        **sent.filled("max_cost"),
    )
    return sent.done(f"/proposals/{opening.propose(visit.me, sent.text('project'), new).id}")


@router.get("/proposals/{id}")
def proposal(visit: Visit, id: str) -> Response:
    found = reading.get(visit.me, id)
    project = projects.get(visit.me, found.project_id)
    return visit.page(
        "proposals/one.html",
        p=found,
        project=project,
        compare=comparisons,
        amendments=amendments(found),
        choices=Choices(visit.me),
    )


@router.get("/proposals/{id}/submit")
def ballot(visit: Visit, id: str) -> Response:
    found = reading.get(visit.me, id)
    return visit.page(
        "proposals/ballot.html", p=found, compare=comparisons, amendments=amendments(found)
    )


@router.post("/proposals/{id}/submit")
def vote(visit: Visit, id: str, sent: Form) -> Response:
    vote, _, choice = sent.text("vote").partition(":")
    opinion = body(
        NewOpinion,
        vote=vote,
        choice=choice or None,
        conditions=sent.lines("conditions") or [],
        reasoning=sent.text("reasoning"),
        concerns=_concerns(sent),
        round=sent.text("round"),
        changed_because=sent.optional("changed_because"),
    )
    service.submit(visit.me, id, opinion)
    return sent.done(f"/proposals/{id}", "Your opinion is in.")


def _concerns(sent: Sent) -> list[dict[str, str | None]]:
    """Each row of the ballot that has a text. Its place is `path` or `path:line`."""
    rows = zip_longest(*map(sent.texts, ("concerns", "severity", "place", "about")), fillvalue="")
    concerns = []
    for text, severity, place, option in (row for row in rows if row[0].strip()):
        path, line = [*_LINE.split(place.strip()), None][:2]
        given = {"severity": severity, "path": path, "line": line, "option": option}
        concerns.append({"text": text} | {name: value or None for name, value in given.items()})
    return concerns


@router.post("/proposals/{id}/rounds")
def next_round(visit: Visit, id: str, sent: Form) -> Response:
    # A text box changes line ends, which is no amendment.
    text, shown = sent.optional("description"), reading.get(visit.me, id).description
    is_amended = text and text.strip().splitlines() != shown.strip().splitlines()
    new = body(
        NewRound,
        description=text if is_amended else None,
        note=sent.optional("note"),
        deadline=sent.deadline(),
    )
    number = service.start_round(visit.me, id, new).debate_round
    return sent.done(f"/proposals/{id}", f"Round {number} has started.")


@router.post("/proposals/{id}/deadline")
def extend_deadline(visit: Visit, id: str, sent: Form) -> Response:
    new = body(NewDeadline, deadline=sent.deadline(), note=sent.optional("note"))
    service.extend(visit.me, id, new)
    return sent.done(f"/proposals/{id}", "The deadline is extended.")


@router.post("/proposals/{id}/reminders")
def remind(visit: Visit, id: str, sent: Form) -> Response:
    service.remind(visit.me, id)
    return sent.stay(f"/proposals/{id}", "The reminder is on its way.")


@router.post("/proposals/{id}/escalate")
def escalate_proposal(visit: Visit, id: str, sent: Form) -> Response:
    service.escalate(visit.me, id, body(Noted, note=sent.optional("note")))
    return sent.done(f"/proposals/{id}")


@router.post("/proposals/{id}/withdraw")
def withdraw_proposal(visit: Visit, id: str, sent: Form) -> Response:
    service.withdraw(visit.me, id, body(Noted, note=sent.optional("note")))
    return sent.done(f"/proposals/{id}")


@router.post("/proposals/{id}/decision")
def decide_proposal(visit: Visit, id: str, sent: Form) -> Response:
    decision = body(
        NewDecision,
        resolution=sent.text("resolution"),
        note=sent.text("note"),
        choice=sent.optional("choice") if sent.text("resolution") == "approved" else None,
        round=sent.optional("round"),
    )
    service.decide(visit.me, id, decision)
    return sent.done(f"/proposals/{id}", "Your decision is recorded.")


@router.post("/proposals/{id}/outcome")
def report_outcome(visit: Visit, id: str, sent: Form) -> Response:
    resolution, _, choice = sent.text("resolution").partition(":")
    new = body(NewOutcome, resolution=resolution, choice=choice or None, note=sent.optional("note"))
    service.report_outcome(visit.me, id, new)
    return sent.stay(f"/proposals/{id}", "It is in the track record.")


@router.post("/proposals/{id}/flags/{flag}")
def review(visit: Visit, id: str, flag: str, sent: Form) -> Response:
    found = body(FlagReview, note=sent.text("note"), false_alarm=sent.ticked("false_alarm"))
    service.review_flag(visit.me, flag, found)
    return sent.stay(f"/proposals/{id}", "The flag is reviewed.")


@router.post("/proposals/{id}/findings/{finding}")
def answer(visit: Visit, id: str, finding: str, sent: Form) -> Response:
    new = body(NewAnswer, state=sent.text("state"), note=sent.text("note"))
    answered = service.answer_finding(visit.me, finding, new)
    noun = "condition" if answered.is_condition else "finding"
    closed = f"The {noun} is {wording.settled_as(answered)}."
    notice = closed if answered.state == new.state else "It waits for the others' answers."
    return sent.stay(f"/proposals/{id}", notice)
