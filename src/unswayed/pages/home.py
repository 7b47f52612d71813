from importlib.resources import files
from typing import Any

from fastapi import APIRouter, Response

from unswayed.councils import service as councils
from unswayed.debates import service as debates
from unswayed.inbox import service as inbox
from unswayed.pages.choices import Choices
from unswayed.pages.forms import Form
from unswayed.pages.visits import Visit
from unswayed.proposals import opening, reading
from unswayed.proposals.bodies import NewProposal
from unswayed.store.paging import Page, Paging

router = APIRouter()

RECENT = 12
WAITING = 50
STOPPED = 12


@router.get("/")
def home(
    visit: Visit, waiting_after: str | None = None, stopped_after: str | None = None
) -> Response:
    me, search, paging = visit.me, visit.search, Paging(RECENT, visit.paging.after)
    pages: dict[str, Page[Any]] = {
        "proposal": reading.listing(me, paging, search=search),
        "debate": debates.listing(me, paging, search),
        "council": councils.listing(me, paging, search),
    }
    # Ids sort by time, so one cursor serves all three.
    found = [(kind, one) for kind, page in pages.items() for one in page.items]
    found.sort(key=lambda pair: pair[1].id, reverse=True)
    has_more = len(found) > RECENT or any(page.next for page in pages.values())
    waiting = reading.inbox(me, Paging(WAITING, waiting_after))
    stopped = inbox.stopped_runs(me, Paging(STOPPED, stopped_after))
    return visit.page(
        "home.html",
        waiting=waiting,
        more_waiting=reading.count_inbox(me, waiting.next) if waiting.next else 0,
        stopped=stopped,
        more_stopped=inbox.count_stopped_runs(me, stopped.next) if stopped.next else 0,
        recent=found[:RECENT],
        next=found[RECENT - 1][1].id if has_more else None,
        choices=Choices(me),
    )


@router.post("/inbox/{id}/dismiss")
def dismiss(visit: Visit, id: str, sent: Form) -> Response:
    inbox.dismiss(visit.me, id)
    return sent.stay("/")


@router.post("/example")
def run_example(visit: Visit, sent: Form) -> Response:
    text = (files("unswayed") / "examples/cache-prices.md").read_text(encoding="utf-8")
    heading, _, description = text.partition("\n")
    new = NewProposal(title=heading.lstrip("# "), description=description.strip(), seats=True)
    return sent.done(f"/proposals/{opening.propose(visit.me, 'default', new).id}")
