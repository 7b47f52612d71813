"""One call that leaves no record, for a chat client's small tasks, such as a chat's title."""

from dataclasses import dataclass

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
from unswayed.runs.run import CallResult
from unswayed.runs.tasks import passing_run
from unswayed.store.stamps import new_id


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
    async with passing_run(caller, models, task.id, task.model) as run:
        answer = await run.say("task", task.model, task.prompt, tries=1)
        return answer, await run.read(lambda tx: runs.usage(tx, [task.id])[task.id])
