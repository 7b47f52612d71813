from fastapi import APIRouter, Request

from unswayed.api.access import Me, models_of
from unswayed.api.lists import Pager, Search
from unswayed.catalog.resources import InlinePersona, NewPersona
from unswayed.debates import casting, service
from unswayed.debates.resources import (
    Challenge,
    Debate,
    DebateCard,
    Message,
    NewCast,
    NewChallenge,
    NewDebate,
    NewImitation,
    NewMessage,
)
from unswayed.runs import headers

router = APIRouter(prefix="/api", tags=["debates"])


@router.get("/debates")
def list_debates(me: Me, pager: Pager, search: Search = None) -> list[Debate]:
    return pager.items(service.listing(me, pager.paging, search))


@router.post("/debates", status_code=201)
async def start_debate(request: Request, me: Me, new: NewDebate) -> Debate:
    """Answers at once, or once its `cast` is written. Follow it with `GET /api/events`."""
    return await casting.start(me, models_of(request), new)


@router.post("/casts")
async def write_cast(request: Request, me: Me, new: NewCast) -> list[InlinePersona]:
    """Personas for a topic, to edit and to give as `personas`. Nothing is saved."""
    return await casting.write(me, models_of(request), new)


@router.post("/imitations")
async def draft_imitation(request: Request, me: Me, new: NewImitation) -> NewPersona:
    """A persona drafted from someone's writings. Nothing is saved."""
    return await casting.imitate(me, models_of(request), new)


@router.get("/debates/{id}")
def get_debate(me: Me, id: str) -> Debate:
    return service.get(me, id)


@router.delete("/debates/{id}", status_code=204)
def delete_debate(me: Me, id: str) -> None:
    headers.delete(me, id, "debate")


@router.post("/debates/{id}/messages", status_code=201)
def post_message(me: Me, id: str, new: NewMessage) -> Message:
    """While the debate runs. Each persona that it names or replies to answers, or else one."""
    return service.post(me, id, new)


@router.get("/cards/{id}")
def get_card(me: Me, id: str) -> DebateCard:
    return service.card(me, id)


@router.post("/cards/{id}/challenges", status_code=201)
def challenge_card(me: Me, id: str, new: NewChallenge) -> Challenge:
    """Opens a new room with the card's personas, and reopens the debate if it has ended."""
    return service.challenge(me, id, new)
