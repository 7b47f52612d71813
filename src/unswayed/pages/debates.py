import asyncio
from collections import defaultdict
from collections.abc import Sequence

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from unswayed.api.access import models_of
from unswayed.catalog import service as catalog
from unswayed.catalog.kinds import PACKS
from unswayed.catalog.resources import NewPack
from unswayed.debates import casting, service, views
from unswayed.debates.resources import Debate, Message, NewCast, NewChallenge, NewDebate, NewMessage
from unswayed.pages.choices import Choices
from unswayed.pages.forms import Form, body
from unswayed.pages.visits import Visit
from unswayed.reports import cards
from unswayed.reports import debates as report
from unswayed.runs import service as runs
from unswayed.runs import visibility

router = APIRouter(prefix="/debates")

_TERMS = ("max_messages", "max_rooms", "turns", "seed", "threshold", "max_cost")


@router.get("")
def all_debates(visit: Visit) -> Response:
    page = service.listing(visit.me, visit.paging, visit.search)
    return visit.page("debates/list.html", page=page, choices=Choices(visit.me))


@router.post("")
def new_debate(visit: Visit, sent: Form) -> Response:
    own_files = defaultdict(list)
    uploaded = sent.attachments(visit.me, "own_file", "own_files")
    for name, id in zip(sent.texts("own_name"), uploaded, strict=False):
        own_files[name].append(id)
    new = body(
        NewDebate,
        topic=sent.text("topic"),
        files=sent.attachments(visit.me),
        own_files=own_files,
        **sent.panel(),
        **sent.filled(*_TERMS, "project"),
    )
    return sent.done(f"/debates/{service.start(visit.me, new).id}")


@router.post("/casts")
async def write_cast(visit: Visit, sent: Form) -> Response:
    new = body(
        NewCast,
        topic=sent.text("topic"),
        files=await asyncio.to_thread(sent.attachments, visit.me),
        models=sent.lines("models"),
        **sent.filled("count", "max_cost"),
    )
    cast = await casting.write(visit.me, models_of(visit.request), new)
    rows = [{"persona_name": one.name, "persona_brief": one.brief} for one in cast]
    return JSONResponse({"rows": rows, "notice": "The cast is written. Edit it before you start."})


@router.post("/packs")
def save_pack(visit: Visit, sent: Form) -> Response:
    new = body(NewPack, display_name=sent.text("display_name"), personas=sent.personas())
    saved = catalog.create(visit.me, PACKS, new)
    return JSONResponse({"notice": f"Saved as the pack {saved.id}."})


@router.get("/{id}")
def debate(visit: Visit, id: str) -> Response:
    found = service.get(visit.me, id)
    return visit.page(
        "debates/one.html",
        d=found,
        is_author=visibility.is_author(visit.me.agent, found),
        choices=Choices(visit.me),
        run=runs.get(visit.me, id),
        author=visit.name_of(found.created_by),
        threads=threads(found.messages),
        names={persona.id: persona.name for persona in found.personas},
        hues={persona.id: number for number, persona in enumerate(found.personas)},
        messages={message.id: message for message in found.messages},
        cards={card.id: card for card in found.cards},
        report=report,
        labels=report.source_labels(found),
        drafts=_drafts(found),
    )


def _drafts(debate: Debate) -> dict[str, dict[str, str]]:
    """The fields of a proposal for each card's test."""
    drafted = {card.id: cards.as_proposal(views.card_of(debate, card)) for card in debate.cards}
    return {id: {"title": title, "description": text} for id, (title, text) in drafted.items()}


@router.post("/{id}/messages")
def say(visit: Visit, id: str, sent: Form) -> Response:
    new = body(NewMessage, content=sent.text("content"), **sent.filled("reply_to"))
    service.post(visit.me, id, new)
    return sent.stay(f"/debates/{id}")


@router.post("/{id}/cards/{card}")
def challenge(visit: Visit, id: str, card: str, sent: Form) -> Response:
    service.challenge(visit.me, card, body(NewChallenge, content=sent.text("content")))
    return sent.stay(f"/debates/{id}", "Your challenge has opened a room.")


def threads(messages: Sequence[Message]) -> list[list[Message]]:
    """Each message with all that descends from it, one level deep, so a long chain stays wide.

    A card or a notice starts a thread, and ends those before it unless they are a card's: what is
    said after it should not appear above it.
    """
    found: list[list[Message]] = []
    open_to_replies: dict[str | None, list[Message]] = {}
    for message in messages:
        thread = open_to_replies.get(message.reply_to) if message.kind == "say" else None
        if message.kind != "say":
            open_to_replies = {id: t for id, t in open_to_replies.items() if t[0].kind == "card"}
        if thread is None:
            found.append(thread := [])
        thread.append(message)
        open_to_replies[message.id] = thread
    return found
