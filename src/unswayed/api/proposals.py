from fastapi import APIRouter, Request

from unswayed.api import waiting
from unswayed.api.access import Key, Me
from unswayed.api.lists import Pager, Search
from unswayed.api.waiting import Wait
from unswayed.inbox import service as inbox
from unswayed.inbox.resources import StoppedRun
from unswayed.proposals import opening, reading, service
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
from unswayed.proposals.resources import Finding, Flag, Proposal, Status
from unswayed.runs import headers

router = APIRouter(prefix="/api", tags=["proposals"])


# A project's name may stand for its id, and may hold a slash.
@router.post("/projects/{id:path}/proposals", status_code=201)
def propose(me: Me, id: str, new: NewProposal) -> Proposal:
    """With a `ref`, the same request gives the same proposal, and another withdraws the old one."""
    return opening.propose(me, id, new)


@router.get("/projects/{id:path}/proposals")
def list_project_proposals(
    me: Me, id: str, pager: Pager, status: Status | None = None, search: Search = None
) -> list[Proposal]:
    return pager.items(reading.listing(me, pager.paging, project=id, status=status, search=search))


@router.get("/proposals")
def list_proposals(
    me: Me, pager: Pager, status: Status | None = None, search: Search = None
) -> list[Proposal]:
    return pager.items(reading.listing(me, pager.paging, status=status, search=search))


@router.get("/inbox")
async def list_inbox(
    request: Request, me: Me, key: Key, pager: Pager, wait: Wait = 0
) -> list[Proposal]:
    """Proposals that wait for my vote, next round or decision, or that are stuck for me to free."""
    found = await waiting.first_filled(
        request, key, me, lambda me: reading.inbox(me, pager.paging), wait
    )
    return pager.items(found)


@router.get("/inbox/runs")
def list_stopped_runs(me: Me, pager: Pager) -> list[StoppedRun]:
    """My councils and debates that failed, reached a cap or were interrupted."""
    return pager.items(inbox.stopped_runs(me, pager.paging))


@router.delete("/inbox/runs/{id}", status_code=204)
def dismiss_stopped_run(me: Me, id: str) -> None:
    """Takes it out of my inbox. The council or debate stays."""
    inbox.dismiss(me, id)


@router.get("/escalations")
def list_escalations(me: Me, pager: Pager) -> list[Proposal]:
    """Proposals that wait for a person."""
    return pager.items(reading.escalations(me, pager.paging))


@router.get("/proposals/{id}")
def get_proposal(me: Me, id: str) -> Proposal:
    return reading.get(me, id)


@router.delete("/proposals/{id}", status_code=204)
def delete_proposal(me: Me, id: str) -> None:
    """Deletes its files, saved calls and events too. Admins only."""
    headers.delete(me, id, "proposal")


@router.post("/proposals/{id}/opinions", status_code=201)
def submit_opinion(me: Me, id: str, opinion: NewOpinion) -> Proposal:
    """It is sealed until all have submitted, and final. The same one again is harmless."""
    return service.submit(me, id, opinion)


@router.post("/proposals/{id}/rounds", status_code=201)
def start_round(me: Me, id: str, new: NewRound | None = None) -> Proposal:
    """Starts the next round. While the proposal is escalated, a person grants one, with a note."""
    return service.start_round(me, id, new or NewRound())


@router.post("/proposals/{id}/deadline")
def extend_deadline(me: Me, id: str, new: NewDeadline) -> Proposal:
    """For its author or an admin."""
    return service.extend(me, id, new)


@router.post("/proposals/{id}/reminders")
def remind(me: Me, id: str) -> Proposal:
    """Reminds those that it waits for. For its author or an admin, once an hour."""
    return service.remind(me, id)


@router.post("/proposals/{id}/escalate")
def escalate(me: Me, id: str, why: Noted | None = None) -> Proposal:
    return service.escalate(me, id, why or Noted())


@router.post("/proposals/{id}/withdraw")
def withdraw(me: Me, id: str, why: Noted | None = None) -> Proposal:
    return service.withdraw(me, id, why or Noted())


@router.post("/proposals/{id}/decision")
def decide(me: Me, id: str, decision: NewDecision) -> Proposal:
    """Ends an escalation. For an admin, or a member who did not write, amend or escalate it."""
    return service.decide(me, id, decision)


@router.post("/proposals/{id}/outcome")
def report_outcome(me: Me, id: str, outcome: NewOutcome) -> Proposal:
    """What would have been right, for the track record. People only. It changes no resolution."""
    return service.report_outcome(me, id, outcome)


@router.post("/flags/{id}/review")
def review_flag(me: Me, id: str, review: FlagReview) -> Flag:
    """People only. It never changes the proposal's status."""
    return service.review_flag(me, id, review)


@router.post("/findings/{id}/answer")
def answer_finding(me: Me, id: str, answer: NewAnswer) -> Finding:
    """For a voter who raised it, or a person who may decide. The last blocker ends its hold."""
    return service.answer_finding(me, id, answer)
