from contextlib import suppress

from fastapi import APIRouter, Response

from unswayed.councils import service
from unswayed.councils.resources import NewCouncil, NewSynthesis
from unswayed.errors import NotFound
from unswayed.pages.choices import Choices
from unswayed.pages.forms import Form, body
from unswayed.pages.visits import Visit
from unswayed.runs import visibility

router = APIRouter(prefix="/councils")


@router.get("")
def all_councils(visit: Visit) -> Response:
    page = service.listing(visit.me, visit.paging, visit.search)
    return visit.page("councils/list.html", page=page, choices=Choices(visit.me))


@router.post("")
def new_council(visit: Visit, sent: Form) -> Response:
    new = body(
        NewCouncil,
        question=sent.text("question"),
        files=sent.attachments(visit.me) or None,
        **sent.panel(),
        **sent.filled("chair", "strategy", "follows", "max_cost", "project"),
    )
    return sent.done(f"/councils/{service.start(visit.me, new).id}")


@router.get("/{id}")
def council(visit: Visit, id: str) -> Response:
    found, earlier = service.get(visit.me, id), None
    with suppress(NotFound):  # it may have been deleted since
        earlier = service.get(visit.me, found.follows) if found.follows else None
    return visit.page(
        "councils/one.html",
        c=found,
        earlier=earlier,
        follow_ups=service.follow_ups(visit.me, id),
        is_author=visibility.is_author(visit.me.agent, found),
        author=visit.name_of(found.created_by),
        hues={member.id: number for number, member in enumerate(found.members)},
        choices=Choices(visit.me),
    )


@router.post("/{id}/syntheses")
def synthesise_again(visit: Visit, id: str, sent: Form) -> Response:
    service.synthesise(visit.me, id, body(NewSynthesis, strategy=sent.text("strategy")))
    return sent.done(f"/councils/{id}")
