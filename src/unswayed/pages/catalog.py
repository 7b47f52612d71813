"""One editor for strategies, personas and packs."""

import asyncio
from itertools import pairwise, zip_longest
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse, JSONResponse

from unswayed.api.access import models_of
from unswayed.catalog import service
from unswayed.catalog.kinds import PACKS, PERSONAS, STRATEGIES, Kind
from unswayed.catalog.resources import Change, PackChange, PersonaChange, StrategyChange, Version
from unswayed.councils import service as councils
from unswayed.councils import trials
from unswayed.councils.resources import NewTrial
from unswayed.debates import casting
from unswayed.debates.resources import NewImitation
from unswayed.errors import Stale
from unswayed.pages import prose
from unswayed.pages.choices import Choices
from unswayed.pages.forms import Form, Sent, body
from unswayed.pages.rendering import HEADERS, render
from unswayed.pages.visits import AdminVisit, Visitor, every
from unswayed.proposals.amendments import changes

router = APIRouter(prefix="/admin")

VERSIONS_SHOWN = 20


@router.post("/preview")
def preview(visit: AdminVisit, sent: Form) -> Response:
    text = sent.optional("prompt_content") or "Nothing to preview yet."
    return HTMLResponse(prose.markdown(text), headers=HEADERS)


@router.post("/imitations")
async def draft_imitation(visit: AdminVisit, sent: Form) -> Response:
    writings, _ = await asyncio.to_thread(sent.description, "writings")
    new = body(NewImitation, name=sent.text("name"), writings=writings, **sent.filled("model"))
    draft = await casting.imitate(visit.me, models_of(visit.request), new)
    fields = draft.model_dump(include={"display_name", "description", "prompt_content"})
    return JSONResponse({"fields": fields, "notice": "It is drafted. Read it before you save."})


@router.post("/trials")
async def try_strategy(visit: AdminVisit, sent: Form) -> Response:
    new, id = body(NewTrial, prompt_content=sent.text("prompt_content")), sent.text("council")
    council = await asyncio.to_thread(councils.get, visit.me, id)
    trial = await trials.write(visit.me, models_of(visit.request), id, new)
    shown = await asyncio.to_thread(render, "admin/trial.html", council=council, trial=trial)
    return JSONResponse({"html": bytes(shown.body).decode()})


def _as_text(version: Version) -> str:
    """A line for each field, and then the text, to be compared."""
    fields = version.model_dump(
        include={"display_name", "description", "model", "strategy", "chair"}
    )
    lines = [f"{name.replace('_', ' ')}: {value}" for name, value in fields.items() if value]
    for one in version.personas or ():
        lines.append(one if isinstance(one, str) else ", ".join(filter(None, dict(one).values())))
    return "\n".join([*lines, version.prompt_content or ""])


def _fields(kind: Kind[Any, Any], sent: Sent) -> dict[str, object]:
    read: dict[str, object] = {name: sent.text(name) for name in ("display_name", "prompt_content")}
    read |= {name: sent.optional(name) for name in ("description", "model", "strategy", "chair")}
    read |= {"id": sent.optional("slug"), "personas": sent.personas()}
    return {name: value for name, value in read.items() if name in kind.draft.model_fields}


def _add_routes(plural: str, kind: Kind[Any, Any], change: type[Change]) -> None:
    home, one = f"/admin/{plural}", f"/{plural}/{{id}}"

    def editor(visit: Visitor, **shown: object) -> Response:
        entries, choices = every(service.listing, visit.me, kind), Choices(visit.me)
        around = {"plural": plural, "noun": kind.noun, "entries": entries, "choices": choices}
        return visit.page("admin/catalog.html", **around, **shown)

    @router.get(f"/{plural}")
    def entries(visit: AdminVisit, new: bool = False, copy: str | None = None) -> Response:
        original = service.get(visit.me, kind, copy) if copy else None
        return editor(visit, entry=original, is_new=new or bool(copy))

    @router.get(one)
    def entry(visit: AdminVisit, id: str) -> Response:
        found, saved = service.get(visit.me, kind, id), service.list_versions(visit.me, kind, id)
        texts = [_as_text(version) for version in saved[: VERSIONS_SHOWN + 1]]
        changed = [changes(old, new) for new, old in pairwise(texts)]
        history = list(zip_longest(saved[:VERSIONS_SHOWN], changed[:VERSIONS_SHOWN]))
        return editor(visit, entry=found, is_new=False, history=history)

    @router.post(f"/{plural}")
    def create(visit: AdminVisit, sent: Form) -> Response:
        made = service.create(visit.me, kind, body(kind.draft, **_fields(kind, sent)))
        return sent.done(f"{home}/{made.id}", "Saved.")

    @router.post(one)
    def save(visit: AdminVisit, id: str, sent: Form) -> Response:
        try:
            service.update(
                visit.me, kind, id, body(change, **_fields(kind, sent)), sent.text("etag")
            )
        except Stale:
            theirs = service.get(visit.me, kind, id)
            return visit.page("admin/conflict.html", 412, entry=theirs, noun=kind.noun)
        return sent.done(f"{home}/{id}", "Saved.")

    @router.post(f"{one}/versions/{{version}}")
    def restore(visit: AdminVisit, id: str, version: int, sent: Form) -> Response:
        service.restore(visit.me, kind, id, version, sent.optional("etag"))
        return sent.done(f"{home}/{id}", f"Version {version} is restored, as a new one.")

    @router.post(f"{one}/reset")
    def reset(visit: AdminVisit, id: str, sent: Form) -> Response:
        service.reset(visit.me, kind, id, sent.optional("etag"))
        return sent.done(f"{home}/{id}", "It is back to its packaged text.")

    @router.post(f"{one}/delete")
    def delete(visit: AdminVisit, id: str, sent: Form) -> Response:
        service.delete(visit.me, kind, id, sent.optional("etag"))
        return sent.done(home, f"The {kind.noun} is deleted.")


_add_routes("strategies", STRATEGIES, StrategyChange)
_add_routes("personas", PERSONAS, PersonaChange)
_add_routes("packs", PACKS, PackChange)
