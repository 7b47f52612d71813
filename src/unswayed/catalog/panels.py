"""Who sits on a review, a debate or a council."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, cycle, islice

from unswayed.catalog import entries, slugs
from unswayed.catalog.kinds import PACKS, PERSONAS
from unswayed.catalog.resources import PersonaChoice, PersonaOnModel, Seat
from unswayed.errors import Invalid
from unswayed.models import profiles
from unswayed.settings import Settings, is_program
from unswayed.store.tenant import Tx

# A seat as the catalog describes it, which may leave its model open.
Unassigned = Seat[str | None]

_PLAIN = Unassigned(
    id="member",
    name="Member",
    brief="Judge the matter on its merits, and say it plainly.",
    model=None,
)


@dataclass(frozen=True)
class Panel:
    """The strategy's id and the chair's model are the pack's, if it names them."""

    seats: list[Seat]
    strategy: str | None
    chair: str | None
    # Whether the request or a persona chose a model for some seat.
    names_models: bool
    # The names of the personas that got no seat, since fewer models were named.
    left_out: list[str]

    def model_for_role(self, *defaults: str) -> str:
        """The model for a role such as the chair or the judge, from `defaults`, the best first.

        Once a model is named, a default may play only if a seat is on it anyway.
        """
        seated = [seat.model for seat in self.seats]
        allowed = [model for model in defaults if model in seated or not self.names_models]
        return (allowed or seated)[0]

    def without_programs(self) -> "Panel":
        """The seats of coding agents take the other seats' models in turn, if there are any."""
        others = dict.fromkeys(seat.model for seat in self.seats if not is_program(seat.model))
        spare = cycle(others)
        seats = [
            seat.model_copy(update={"model": next(spare)})
            if others and is_program(seat.model)
            else seat
            for seat in self.seats
        ]
        return replace(self, seats=seats)


def assemble(
    tx: Tx,
    settings: Settings,
    *,
    default_pack: str | None,
    pack: str | None = None,
    personas: Sequence[PersonaChoice | Seat] | None = None,
    models: Sequence[str] | None = None,
    default_models: Sequence[str] = (),
) -> Panel:
    """What is named wins over the pack. Each model seats one member, with the next persona.

    Seats with no model take `default_models` in turn, or else those in the settings.
    """
    id = pack if pack is not None or personas else default_pack
    found = None if id is None else entries.named(tx, settings, PACKS, id)
    described = cast(tx, settings, personas or (found.personas if found else []))
    if models:
        chosen = [_on(seat, model) for seat, model in zip(cycle(described or [_PLAIN]), models)]
    else:
        if not (pack or personas or default_models):
            described = _fitted(described, settings)
        spare = cycle(default_models or settings.models)
        chosen = [_on(seat, seat.model or next(spare)) for seat in described]
    strategy, chair = (found.strategy, found.chair) if found else (None, None)
    if models and pack is None:
        chair = None  # Nobody asked for the default pack, so its chair was not chosen either.
    names_models = bool(models) or any(seat.model for seat in described)
    left_out = [seat.name for seat in described[len(chosen) :] if pack or personas]
    return Panel(_distinct(chosen), strategy, chair, names_models, left_out)


def _fitted(seats: list[Unassigned], settings: Settings) -> list[Unassigned]:
    """The default pack, cut for small models, and then grown until each default model has a seat.

    It does not grow if each persona names its own model: the defaults were kept out of it.
    """
    vacant = [seat for seat in seats if not seat.model]
    models = [seat.model for seat in seats if seat.model] + (settings.models if vacant else [])
    most = [profiles.of(model, settings).limits.default_seats or len(seats) for model in models]
    count = max(most, default=0)
    next_up = chain((seat for seat in seats[count:] if not seat.model), cycle(vacant))
    unseated = len(settings.models) - sum(not seat.model for seat in seats[:count])
    return [*seats[:count], *islice(next_up, max(unseated, 0))]


def persona(tx: Tx | None, settings: Settings, id: str, field: str = "persona") -> Unassigned:
    found = entries.named(tx, settings, PERSONAS, id, field)
    brief = found.prompt_content.strip()
    return Unassigned(id=id, name=found.display_name, persona=id, brief=brief, model=found.model)


def cast(
    tx: Tx | None, settings: Settings, choices: Sequence[PersonaChoice | Seat]
) -> list[Unassigned]:
    """Refuses a persona that is absent, and two that a reader could not tell apart."""
    seats: dict[str, Unassigned] = {}
    for number, choice in enumerate(choices, 1):
        if isinstance(choice, str):
            seat = persona(tx, settings, choice, "personas")
        elif isinstance(choice, PersonaOnModel):
            seat = persona(tx, settings, choice.persona, "personas")
            seat.model = choice.model or seat.model
        else:
            id = slugs.slug(choice.name) or f"seat_{number}"
            seat = Unassigned(**{"id": id} | choice.model_dump())
        if seats.setdefault(unicodedata.normalize("NFKC", seat.name).casefold(), seat) is not seat:
            raise Invalid(
                f"Two personas are named {seat.name!r}. Give each a name of its own.",
                field="personas",
            )
    return list(seats.values())


def _on(seat: Unassigned, model: str) -> Seat:
    return Seat(**seat.model_dump() | {"model": model})


def _distinct(chosen: list[Seat]) -> list[Seat]:
    seats: list[Seat] = []
    for seat in chosen:
        id = slugs.free(seat.id, {other.id for other in seats})
        name = slugs.free(seat.name, {other.name for other in seats}, " ")
        seats.append(seat.model_copy(update={"id": id, "name": name}))
    return seats
