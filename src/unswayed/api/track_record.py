from fastapi import APIRouter

from unswayed.api.access import Me
from unswayed.proposals.resources import Proposal
from unswayed.track_record import backtests, service
from unswayed.track_record.bodies import NewBacktest
from unswayed.track_record.resources import TrackRecord

router = APIRouter(prefix="/api", tags=["track record"])


@router.get("/track-record")
def get_track_record(me: Me, project: str | None = None) -> TrackRecord:
    """Of one project, or of all that I see."""
    return service.get(me, project)


@router.post("/projects/{id:path}/backtests", status_code=201)
def start_backtest(me: Me, id: str, new: NewBacktest) -> Proposal:
    """One past case, for admins. The same again gives the same, and goes on if it had stopped."""
    return backtests.start(me, id, new)
