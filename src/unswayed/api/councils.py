from fastapi import APIRouter, Request

from unswayed.api.access import Me, models_of
from unswayed.api.lists import Pager, Search
from unswayed.councils import service, trials
from unswayed.councils.resources import Council, NewCouncil, NewSynthesis, NewTrial, Trial
from unswayed.runs import headers

router = APIRouter(prefix="/api/councils", tags=["councils"])


@router.get("")
def list_councils(me: Me, pager: Pager, search: Search = None) -> list[Council]:
    return pager.items(service.listing(me, pager.paging, search))


@router.post("", status_code=201)
def start_council(me: Me, new: NewCouncil) -> Council:
    """Answers at once. Follow the council's events, or read it until it is no longer running."""
    return service.start(me, new)


@router.get("/{id}")
def get_council(me: Me, id: str) -> Council:
    return service.get(me, id)


@router.delete("/{id}", status_code=204)
def delete_council(me: Me, id: str) -> None:
    """For its author and admins. Its files, saved calls and events go with it."""
    headers.delete(me, id, "council")


@router.post("/{id}/syntheses", status_code=201)
def synthesise(me: Me, id: str, new: NewSynthesis) -> Council:
    """Has the chair write again from the same answers and rankings, for one call."""
    return service.synthesise(me, id, new)


@router.post("/{id}/trials")
async def try_strategy(request: Request, me: Me, id: str, new: NewTrial) -> Trial:
    """A synthesis under a text that need not be saved, for one call. Nothing is kept. Admins."""
    return await trials.write(me, models_of(request), id, new)
