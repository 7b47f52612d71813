"""From a request to the council that it asks for."""

from collections.abc import Sequence
from typing import Any

from unswayed.attachments import service as attachments
from unswayed.catalog import entries, panels, versions
from unswayed.catalog.kinds import STRATEGIES
from unswayed.catalog.resources import NewStrategy, PersonaChoice, Seat
from unswayed.councils import thread
from unswayed.councils.prompting import Prompts
from unswayed.councils.resources import MAX_MEMBERS, NewCouncil
from unswayed.councils.state import State, load
from unswayed.errors import Conflict, Invalid, NotFound
from unswayed.models import profiles
from unswayed.orgs.callers import Caller
from unswayed.runs import headers, snapshots, visibility
from unswayed.runs import service as runs
from unswayed.settings import Settings
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx
from unswayed.text.kinds import kind_of

DEFAULT_PACK = "council"
DEFAULT_STRATEGY = "balanced"


def convene(tx: Tx, caller: Caller, new: NewCouncil) -> tuple[State, list[str]]:
    """The council, and the ids of its files."""
    settings, files = caller.settings, new.files or []
    turns = [(str(turn.role), turn.content) for turn in new.history or []]
    before = None
    if new.follows is not None:
        before = _followed(tx, caller, new.follows, new.project)
        turns = thread.after(before) + turns
        files = [file.id for file in attachments.of(tx, [before.id])[before.id]] + files
    panel, chair = seat(tx, settings, new, before)
    if len(set(files)) > attachments.MAX_FILES:
        raise Invalid(f"A thread has at most {attachments.MAX_FILES} files.", field="files")
    strategy = panel.strategy if new.strategy is None else new.strategy
    notices = []
    if strategy is None:
        kept = entries.find(tx, settings, STRATEGIES, before.strategy) if before else None
        strategy = kept.id if kept else DEFAULT_STRATEGY
        if before and not kept:
            notices = [
                f"The strategy {before.strategy_name} has been deleted, so {strategy} is used."
            ]
    state = State(
        id=new_id(),
        question=new.question,
        text_kind=new.text_kind or kind_of(new.question),
        follows=new.follows,
        thread=turns,
        seats=panel.seats,
        chair=chair,
        notices=notices,
        **_copy(strategy, entries.named(tx, settings, STRATEGIES, strategy)),
    )
    headers.check_files(tx, caller, files)
    _must_fit(tx, settings, state, files)
    return state, files


def seat(
    tx: Tx, settings: Settings, new: NewCouncil, before: State | None = None
) -> tuple[panels.Panel, str]:
    """The members and the chair's model. `before` is the council that this one follows up."""
    personas: Sequence[PersonaChoice | Seat] | None = new.personas
    chair, default_chair, default_models = new.chair, settings.model, []
    if before:
        default_chair, default_models = before.chair, [one.model for one in before.seats]
        if new.pack is None and not personas:
            personas = before.seats
            chair = chair or (None if new.models else before.chair)
    panel = panels.assemble(
        tx,
        settings,
        default_pack=DEFAULT_PACK,
        pack=new.pack,
        personas=personas,
        models=new.models,
        default_models=default_models,
    )
    if len(panel.seats) > MAX_MEMBERS:
        raise Invalid(
            f"A council has at most {MAX_MEMBERS} members; got {len(panel.seats)}.",
            field="models" if new.models else "personas",
        )
    return panel, chair or panel.chair or panel.model_for_role(default_chair)


def snapshot_of(tx: Tx, caller: Caller, new: NewCouncil) -> str | None:
    """A follow-up reads what the council before it read, unless it brings a snapshot."""
    snapshots.check(tx, caller, new.snapshot)
    if new.snapshot is None and new.follows is not None:
        return runs.find(tx, new.follows, "council", caller.agent).snapshot_id
    return new.snapshot


def copy_of(tx: Tx, settings: Settings, strategy: str) -> dict[str, Any]:
    """The strategy as it stands, with its version. That takes a transaction that writes."""
    found = entries.named(tx, settings, STRATEGIES, strategy)
    return _copy(strategy, found) | {
        "strategy_version": versions.of(tx, STRATEGIES, strategy, found)
    }


def _copy(id: str, found: NewStrategy) -> dict[str, Any]:
    return {
        "strategy": id,
        "strategy_name": found.display_name,
        "strategy_text": found.prompt_content,
    }


def _followed(tx: Tx, caller: Caller, id: str, project: str | None) -> State:
    try:
        run, before = runs.find(tx, id, "council", caller.agent), load(tx, id)
    except NotFound as error:
        raise Invalid(error.detail, field="follows") from None
    if project is not None and run.project_id is None:
        raise Conflict(
            "That council is yours alone, and a follow-up carries its thread and files. "
            "Move it to a project first, or give the follow-up no project.",
            field="project",
        )
    is_private = run.project_id and visibility.is_private(tx, run.project_id)
    if is_private and headers.project_id(tx, caller, project) not in (None, run.project_id):
        raise Conflict(
            "That council is in a private project, and a follow-up carries its thread and files. "
            "Give the follow-up the same project, or none.",
            field="project",
        )
    if before.stage != "done":
        raise Conflict("That council has not finished. Wait for it, or retry it.", field="follows")
    return before


def _must_fit(tx: Tx, settings: Settings, state: State, files: list[str]) -> None:
    """Refuses a council that is too large for a window whose size is already known."""
    listed = {model: profiles.listed(model, settings) for model in state.models}
    if any(profile.window for profile in listed.values()):
        Prompts(state, attachments.uploaded(tx, files), listed)
