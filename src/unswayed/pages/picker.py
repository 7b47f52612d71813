"""The models that a form offers. They load apart from the page, which waits for no provider."""

import os
from contextlib import suppress

from fastapi import APIRouter, Response

from unswayed.errors import Forbidden, Invalid
from unswayed.models import describing, listing
from unswayed.models.listing import ModelList
from unswayed.models.programs import known
from unswayed.orgs import allowance
from unswayed.orgs.callers import Caller
from unswayed.pages.rendering import render
from unswayed.pages.visits import Visit

router = APIRouter()


@router.get("/models")
def models(visit: Visit) -> Response:
    me = visit.me
    me.must_be_member("choose models")
    lists = _lists(me)
    offered = {model: describing.price(model, me.settings) for model in _offered(me, lists)}
    faults = [one for one in lists if one.fault and not _is_unused_ollama(one)]
    return render("parts/picker.html", me=me, offered=offered, faults=faults)


def _lists(me: Caller) -> list[ModelList]:
    providers, allowed = listing.configured(me.settings), me.org.allowed_models
    if allowed is not None:
        used = {model.partition(":")[0] for model in allowed}
        providers = {name: address for name, address in providers.items() if name in used}
    return listing.of(providers)


def _offered(me: Caller, lists: list[ModelList]) -> list[str]:
    """The default panel first. An allowed model is offered though no list shows it."""
    listed = [one.model for found in lists for one in found.models]
    programs = [program.default_model for program in known.installed()]
    others = sorted({*listed, *programs, *(me.org.allowed_models or ())})
    offered = []
    for model in dict.fromkeys([*me.settings.models, *others]):
        with suppress(Forbidden, Invalid):
            allowance.check_name(me, model)
            offered.append(model)
    return offered


def _is_unused_ollama(found: ModelList) -> bool:
    return found.provider == "ollama" and not os.environ.get("OLLAMA_BASE_URL")
