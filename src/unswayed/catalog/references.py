"""What an entry names must exist, and must go on existing."""

from typing import Any

from unswayed.catalog import entries, panels, system
from unswayed.catalog.kinds import PACKS, PERSONAS, STRATEGIES, Kind
from unswayed.catalog.resources import Draft, NewPack, NewPersona, PersonaOnModel
from unswayed.errors import Conflict, Invalid
from unswayed.models import names
from unswayed.settings import Settings
from unswayed.store.tenant import Tx


def check(tx: Tx | None, settings: Settings, content: Draft) -> None:
    """Whether a model is allowed and has its key is checked when a run starts, as that changes."""
    if isinstance(content, NewPersona):
        _check_model(settings, content.model, "model")
    if isinstance(content, NewPack):
        _check_model(settings, content.chair, "chair")
        panels.cast(tx, settings, content.personas)
        for persona in content.personas:
            if not isinstance(persona, str):
                _check_model(settings, persona.model, "personas")
        if content.strategy is not None:
            entries.named(tx, settings, STRATEGIES, content.strategy)


def must_be_unused(tx: Tx, settings: Settings, kind: Kind[Any, Any], id: str) -> None:
    if kind is PACKS or id in system.ids(settings, kind):
        return  # The system entry that it was hiding takes its place.
    users = [
        f"{pack.content.display_name} ({pack.id})"
        for pack in entries.every(tx, settings, PACKS)
        if id in (_personas_in(pack.content) if kind is PERSONAS else [pack.content.strategy])
    ]
    if users:
        raise Conflict(
            f"The {kind.noun} {id!r} is in use. First take it out of: {', '.join(users)}."
        )


def _personas_in(pack: NewPack) -> list[object]:
    return [one.persona if isinstance(one, PersonaOnModel) else one for one in pack.personas]


def _check_model(settings: Settings, model: str | None, field: str) -> None:
    try:
        if model is not None:
            names.check_form(model, settings)
    except Invalid as error:
        raise Invalid(error.detail, field=field) from None
