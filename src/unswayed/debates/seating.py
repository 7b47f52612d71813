"""Who sits in a debate, on what terms, and with which files. Nothing starts here."""

from collections.abc import Sequence
from itertools import cycle, islice

from unswayed.attachments.service import MAX_FILES
from unswayed.catalog import panels
from unswayed.catalog.resources import InlinePersona
from unswayed.crux.evidence import Evidence
from unswayed.debates import channel, openings, terms
from unswayed.debates.resources import (
    MAX_PERSONAS,
    MIN_PERSONAS,
    DebateSeat,
    NewDebate,
)
from unswayed.debates.state import State
from unswayed.errors import Invalid
from unswayed.models import profiles
from unswayed.orgs.callers import Caller
from unswayed.prompts import fitting
from unswayed.settings import Settings, is_program


def seat(caller: Caller, new: NewDebate) -> tuple[panels.Panel, terms.Terms]:
    """Who would sit, and on what terms. It starts nothing."""
    settings = caller.settings.without_programs()
    panel = _panel(caller, settings, new)
    limits = [profiles.of(one.model, settings).limits for one in panel.seats]
    return panel, terms.settle(new, limits, panel.model_for_role(settings.judge, settings.model))


def _panel(caller: Caller, settings: Settings, new: NewDebate) -> panels.Panel:
    if new.cast:
        new = with_cast(
            new, [InlinePersona(name=f"Persona {n + 1}", brief="?") for n in range(new.cast)]
        )
    if new.personas is not None:
        _check_count(len(new.personas))
    with caller.tenant.read() as tx:
        panel = panels.assemble(
            tx,
            settings,
            default_pack="debate",
            pack=new.pack,
            personas=new.personas,
            models=new.models,
        ).without_programs()
    if len(panel.seats) < MIN_PERSONAS and new.models:
        raise Invalid(
            "A debate takes two to eight personas; got 1, since each model seats one. "
            "Name a model for each seat. One may be named more than once.",
            field="models",
        )
    _check_count(len(panel.seats))
    if any(is_program(one.model) for one in panel.seats):
        raise Invalid(
            "This panel has only coding agents, and a debate's many short turns would use up their "
            "quota. Add a model behind an API or on Ollama, or hold a council instead.",
            field="models",
        )
    return panel


def with_cast(new: NewDebate, cast: Sequence[InlinePersona]) -> NewDebate:
    """The models that are named play the cast in turn."""
    if new.pack or new.personas or new.own_files:
        raise Invalid(
            "A cast takes the place of a pack, personas and their own files.", field="cast"
        )
    if len(new.models or ()) > len(cast):
        raise Invalid(f"A cast of {len(cast)} cannot seat more models than that.", field="cast")
    models = list(islice(cycle(new.models or ()), len(cast))) or None
    return new.model_copy(update={"cast": None, "personas": list(cast), "models": models})


def all_files(new: NewDebate) -> list[str]:
    own = [id for ids in new.own_files.values() for id in ids]
    if not set(own).isdisjoint(new.files):
        raise Invalid("A file is for all personas or for some, not both.", field="own_files")
    if len(files := list(dict.fromkeys([*new.files, *own]))) > MAX_FILES:
        raise Invalid(f"A debate takes {MAX_FILES} files in all; got {len(files)}.", field="files")
    return files


def with_files(panel: panels.Panel, new: NewDebate) -> list[DebateSeat]:
    personas = [DebateSeat(**one.model_dump()) for one in panel.seats]
    for name, ids in new.own_files.items():
        holder = next((p for p in personas if name.casefold() in (p.name.casefold(), p.id)), None)
        if holder is None:
            cast = ", ".join(persona.name for persona in personas)
            raise Invalid(f"No persona is named {name!r}. They are: {cast}.", field="own_files")
        holder.files += ids
    return personas


def must_fit(state: State, documents: Evidence, settings: Settings) -> None:
    """Refuses files that leave a window whose size is known too little for the talk."""
    for persona in state.personas:
        if documents.files or persona.files:
            profile = profiles.listed(persona.model, settings)
            prompt = openings.prompt(profile, state, documents, persona)
            fitting.must_fit(profile, prompt, channel.ROOM_TOKENS)


def _check_count(count: int) -> None:
    if not MIN_PERSONAS <= count <= MAX_PERSONAS:
        raise Invalid(f"A debate takes two to eight personas; got {count}.", field="personas")
