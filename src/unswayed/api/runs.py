from fastapi import APIRouter

from unswayed.api.access import Me
from unswayed.runs import service
from unswayed.runs.resources import Retry, RunState

router = APIRouter(prefix="/api/runs", tags=["runs"])


@router.get("/{id}")
def get_run(me: Me, id: str) -> RunState:
    """The id is that of a proposal, a debate or a council."""
    return service.get(me, id)


@router.post("/{id}/retry")
def retry_run(me: Me, id: str, retry: Retry | None = None) -> RunState:
    """Goes on from where the run stopped, and repeats no saved call."""
    return service.retry(me, id, retry or Retry())


@router.post("/{id}/cancel")
def cancel_run(me: Me, id: str) -> RunState:
    return service.cancel(me, id)
