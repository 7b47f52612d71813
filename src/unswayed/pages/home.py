from importlib.resources import files
from typing import Any

from fastapi import APIRouter, Response

from unswayed.councils import service as councils
from unswayed.debates import service as debates
from unswayed.pages.choices import Choices
from unswayed.pages.forms import Form
from unswayed.pages.visits import Visit
from unswayed.proposals import opening, reading
from unswayed.proposals.bodies import NewProposal
from unswayed.store.paging import Page, Paging

router = APIRouter()

RECENT = 12


@router.get("/")
def home(visit: Visit) -> Response:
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
    to_decide = [p for p in reading.escalations(me, Paging(RECENT)).items if "decide" in p.actions]
    return visit.page(
        "home.html",
        waiting=reading.inbox(me, Paging()).items + to_decide,
        recent=found[:RECENT],
        next=found[RECENT - 1][1].id if has_more else None,
        choices=Choices(me),
    )


@router.post("/example")
def run_example(visit: Visit, sent: Form) -> Response:
    text = (files("unswayed") / "examples/cache-prices.md").read_text(encoding="utf-8")
    heading, _, description = text.partition("\n")
    new = NewProposal(title=heading.lstrip("# "), description=description.strip(), seats=True)
    return sent.done(f"/proposals/{opening.propose(visit.me, 'default', new).id}")
