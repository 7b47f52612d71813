from fastapi import APIRouter

from unswayed.api.access import Me
from unswayed.api.lists import Pager
from unswayed.proposals import service as proposals
from unswayed.runs import headers, service
from unswayed.runs.resources import Move, Retry, RunCost, RunState

router = APIRouter(prefix="/api/runs", tags=["runs"])


@router.get("")
def list_costs(me: Me, pager: Pager) -> list[RunCost]:
    """For admins: every council and debate, whose it is and what it cost, and no word of it."""
    return pager.items(headers.costs(me, pager.paging))


@router.get("/{id}")
def get_run(me: Me, id: str) -> RunState:
    """The id is that of a proposal, a debate or a council."""
    return service.get(me, id)


@router.post("/{id}/retry")
def retry_run(me: Me, id: str, retry: Retry | None = None) -> RunState:
    """Goes on from where the run stopped, and repeats no saved call."""
    return proposals.retry(me, id, retry or Retry())


@router.post("/{id}/cancel")
def cancel_run(me: Me, id: str) -> RunState:
    return service.cancel(me, id)


@router.post("/{id}/move")
def move_run(me: Me, id: str, to: Move) -> RunState:
    """Its author shares a council or debate, thread and files included, or takes it back."""
    return headers.move(me, id, to)


@router.delete("/{id}", status_code=204)
def delete_run(me: Me, id: str) -> None:
    """Deletes the proposal, debate or council itself."""
    headers.delete(me, id)
