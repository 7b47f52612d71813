"""One call that leaves no record, for a chat client's small tasks, such as a chat's title."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta
from typing import Final

import sqlalchemy as sa

from unswayed.catalog import panels
from unswayed.councils.convening import DEFAULT_PACK
from unswayed.councils.resources import NewCouncil
from unswayed.models import profiles
from unswayed.models.calls import Prompt
from unswayed.models.gateway import Models
from unswayed.orgs.allowance import check_models
from unswayed.orgs.callers import Caller
from unswayed.prompts import builder
from unswayed.runs import service as runs
from unswayed.runs.resources import Usage
from unswayed.runs.run import CallResult, Run
from unswayed.runs.tables import runs as runs_table
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx

# A task's run that is this old was left by a process that died. It holds no text.
_ABANDONED_AFTER = timedelta(hours=2)
_KIND: Final = "task"


@dataclass(frozen=True)
class Task:
    id: str
    model: str
    prompt: Prompt


def prepare(caller: Caller, asked: NewCouncil) -> Task:
    """Picks a model that the same pack's council would send the chat to, or the fast one."""
    caller.must_be_member("ask a model")
    settings = caller.settings
    with caller.tenant.read() as tx:
        panel = panels.assemble(tx, settings, default_pack=DEFAULT_PACK, pack=asked.pack)
    model = panel.chair or panel.model_for_role(settings.judge, settings.model)
    check_models(caller, [model])
    turns = [(turn.role, turn.content) for turn in asked.history or []]
    thread = builder.render("councils/thread", turns=turns, is_whole=True)
    profile = profiles.of(model, settings)
    prompt = builder.build(profile, "councils/task", shared=[thread], prompt=asked.question)
    return Task(new_id(), model, prompt)


async def perform(caller: Caller, models: Models, task: Task) -> tuple[CallResult[str], Usage]:
    """Makes the call in a run of its own, which checks and charges it, and is then deleted."""

    def begin(tx: Tx) -> Run:
        by = caller.agent.id
        runs.create(
            tx, task.id, _KIND, by=by, max_calls=1, max_cost=None, start=False, models=[task.model]
        )
        row = tx.execute(sa.select(runs_table).where(runs_table.c.id == task.id)).mappings().one()
        return Run(tx, row, caller.directory, caller.tenant, models)

    def forget(tx: Tx) -> None:
        is_old = runs_table.c.created_at < tx.now - _ABANDONED_AFTER
        is_over = (runs_table.c.id == task.id) | is_old
        tx.execute(runs_table.delete().where(runs_table.c.kind == _KIND, is_over))

    try:
        run = await caller.tenant.writing(begin)
        answer = await run.say("task", task.model, task.prompt, tries=1)
        return answer, await run.read(lambda tx: runs.usage(tx, [task.id])[task.id])
    finally:
        await asyncio.shield(caller.tenant.writing(forget))
