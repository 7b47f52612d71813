from fastapi import APIRouter

from unswayed.api.access import Me
from unswayed.api.lists import Pager, Search
from unswayed.debates import service
from unswayed.debates.resources import (
    Challenge,
    Debate,
    Message,
    NewChallenge,
    NewDebate,
    NewMessage,
)
from unswayed.runs import headers

router = APIRouter(prefix="/api", tags=["debates"])


@router.get("/debates")
def list_debates(me: Me, pager: Pager, search: Search = None) -> list[Debate]:
    return pager.items(service.listing(me, pager.paging, search))


@router.post("/debates", status_code=201)
def start_debate(me: Me, new: NewDebate) -> Debate:
    """Answers at once. Follow it with `GET /api/events?subject=ID`."""
    return service.start(me, new)


@router.get("/debates/{id}")
def get_debate(me: Me, id: str) -> Debate:
    return service.get(me, id)


@router.delete("/debates/{id}", status_code=204)
def delete_debate(me: Me, id: str) -> None:
    headers.delete(me, id, "debate")


@router.post("/debates/{id}/messages", status_code=201)
def post_message(me: Me, id: str, new: NewMessage) -> Message:
    """While the debate runs. A persona that the message names is the likeliest to answer."""
    return service.post(me, id, new)


@router.post("/cards/{id}/challenges", status_code=201)
def challenge_card(me: Me, id: str, new: NewChallenge) -> Challenge:
    """Opens a new room with the card's personas, and reopens the debate if it has ended."""
    return service.challenge(me, id, new)
