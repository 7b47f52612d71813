"""A strategy that is not saved, tried on a past council for one call. The council is unchanged."""

import asyncio

from unswayed.attachments import service as attachments
from unswayed.attachments.service import Attached
from unswayed.councils.prompting import Prompts
from unswayed.councils.resources import NewTrial, Trial
from unswayed.councils.state import State, StrategyCopy, load
from unswayed.errors import Conflict, Invalid
from unswayed.models.gateway import Models
from unswayed.orgs.allowance import check_models
from unswayed.orgs.callers import Caller
from unswayed.runs import service as runs
from unswayed.runs.tasks import passing_run
from unswayed.store.stamps import new_id


async def write(caller: Caller, models: Models, id: str, new: NewTrial) -> Trial:
    state, files = await asyncio.to_thread(_load, caller, id)
    state.rewrite = StrategyCopy(strategy="", strategy_name="", strategy_text=new.prompt_content)
    profiles = {model: await models.profile(model) for model in state.models}
    prompt = Prompts(state, files, profiles).synthesis(state.writer)
    async with passing_run(caller, models, new_id(), state.writer) as run:
        reply = await run.say("trial", state.writer, prompt, tries=1)
    if reply.value is None:
        raise Invalid(f"The chair wrote nothing. {reply.full_error}")
    return Trial(chair=state.writer, content=reply.value)


def _load(caller: Caller, id: str) -> tuple[State, list[Attached]]:
    with caller.tenant.read() as tx:
        runs.find(tx, id, "council", caller.agent)
        state, files = load(tx, id), attachments.texts(tx, id)
    caller.must_be_admin("try a strategy")
    if not state.synthesis:
        raise Conflict("This council has no synthesis to compare with. Choose another.")
    check_models(caller, [state.writer])
    return state, files
