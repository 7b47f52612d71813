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
    # Whether the request or a persona chose a model for some seat.
    names_models: bool

    def model_for_role(self, *defaults: str) -> str:
        """The model for a role such as the chair or the judge, from `defaults`, the best first.

        Once a model is named, a default may play only if a seat is on it anyway.
        """
        seated = [seat.model for seat in self.seats]
        allowed = [model for model in defaults if model in seated or not self.names_models]
        return (allowed or seated)[0]


def assemble(
    tx: Tx,
    settings: Settings,
    *,
    default_pack: str | None,
    pack: str | None = None,
    personas: Sequence[PersonaChoice] | None = None,
    models: Sequence[str] | None = None,
    default_models: Sequence[str] = (),
) -> Panel:
    """What is named wins over the pack. Each model seats one member, with the next persona.

    Seats with no model take `default_models` in turn, or else the one in the settings.
    """
    id = pack if pack is not None or personas else default_pack
    found = None if id is None else entries.named(tx, settings, PACKS, id)
    choices = personas or (found.personas if found else [])
    chosen = cast(tx, settings, choices)
    pinned = [_own_model(tx, settings, choice) for choice in choices]
    if models:
        turns = cycle(chosen or cast(tx, settings, [_PLAIN]))
        chosen = [next(turns).model_copy(update={"model": model}) for model in models]
    elif default_models:
        spare = cycle(default_models)
        chosen = [
            seat.model_copy(update={"model": model or next(spare)})
            for seat, model in zip(chosen, pinned, strict=True)
        ]
    elif not (pack or personas) and all(is_embedded(seat.model) for seat in chosen):
        chosen = chosen[:EMBEDDED_SEATS]
    strategy, chair = (found.strategy, found.chair) if found else (None, None)
    if models and pack is None:
        chair = None  # Nobody asked for the default pack, so its chair was not chosen either.
    return Panel(_distinct(chosen), strategy, chair, names_models=bool(models) or any(pinned))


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


def _own_model(tx: Tx, settings: Settings, choice: PersonaChoice) -> str | None:
    if isinstance(choice, str):
        return entries.named(tx, settings, PERSONAS, choice).model
    return choice.model


def _distinct(chosen: list[Seat]) -> list[Seat]:
    seats: list[Seat] = []
    for seat in chosen:
        id = slugs.free(seat.id, {other.id for other in seats})
        name = slugs.free(seat.name, {other.name for other in seats}, " ")
        seats.append(seat.model_copy(update={"id": id, "name": name}))
    return seats
