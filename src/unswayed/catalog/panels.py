"""Who sits on a review, a debate or a council."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

from unswayed.catalog import entries, slugs
from unswayed.catalog.kinds import PACKS, PERSONAS
from unswayed.catalog.resources import InlinePersona, PersonaChoice, Seat
from unswayed.errors import Invalid
from unswayed.models.names import is_embedded
from unswayed.settings import Settings
from unswayed.store.tenant import Tx

EMBEDDED_SEATS = 3

_PLAIN = InlinePersona(name="Member", brief="Judge the matter on its merits, and say it plainly.")


@dataclass(frozen=True)
class Panel:
    """The strategy's id and the chair's model are the pack's, if it names them."""

    seats: list[Seat]
    strategy: str | None
    chair: str | None


def assemble(
    tx: Tx,
    settings: Settings,
    *,
    default_pack: str | None,
    pack: str | None = None,
    personas: Sequence[PersonaChoice] | None = None,
    models: Sequence[str] | None = None,
) -> Panel:
    """What is named wins over the pack. Each model seats one member, with the next persona."""
    id = pack if pack is not None or personas else default_pack
    found = None if id is None else entries.named(tx, settings, PACKS, id)
    chosen = cast(tx, settings, personas or (found.personas if found else []))
    if models:
        turns = cycle(chosen or cast(tx, settings, [_PLAIN]))
        chosen = [next(turns).model_copy(update={"model": model}) for model in models]
    elif not (pack or personas) and all(is_embedded(seat.model) for seat in chosen):
        chosen = chosen[:EMBEDDED_SEATS]
    strategy, chair = (found.strategy, found.chair) if found else (None, None)
    return Panel(_distinct(chosen), strategy, chair)


def persona(tx: Tx | None, settings: Settings, id: str, field: str = "persona") -> Seat:
    found = entries.named(tx, settings, PERSONAS, id, field)
    brief, model = found.prompt_content.strip(), found.model or settings.model
    return Seat(id=id, name=found.display_name, brief=brief, model=model)


def cast(tx: Tx | None, settings: Settings, choices: Sequence[PersonaChoice]) -> list[Seat]:
    """Refuses a persona that is absent, and two that a reader could not tell apart."""
    seats: dict[str, Seat] = {}
    for number, choice in enumerate(choices, 1):
        if isinstance(choice, str):
            seat = persona(tx, settings, choice, "personas")
        else:
            id, model = slugs.slug(choice.name) or f"seat_{number}", choice.model or settings.model
            seat = Seat(id=id, name=choice.name, brief=choice.brief, model=model)
        if seats.setdefault(unicodedata.normalize("NFKC", seat.name).casefold(), seat) is not seat:
            raise Invalid(
                f"Two personas are named {seat.name!r}. Give each a name of its own.",
                field="personas",
            )
    return list(seats.values())


def _distinct(chosen: list[Seat]) -> list[Seat]:
    seats: list[Seat] = []
    for seat in chosen:
        id = slugs.free(seat.id, {other.id for other in seats})
        name = slugs.free(seat.name, {other.name for other in seats}, " ")
        seats.append(seat.model_copy(update={"id": id, "name": name}))
    return seats
