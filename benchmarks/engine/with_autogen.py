"""`AssistantAgent`s on one `OpenAIChatCompletionClient`. Nothing is saved.

They run side by side and not as a team, in which each would see the others' answers.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.openai import OpenAIChatCompletionClient

from benchmarks.engine import council
from benchmarks.engine.timing import Contender


@asynccontextmanager
async def contender(url: str, folder: str) -> AsyncIterator[Contender]:
    can = {"function_calling": True, "json_output": True, "structured_output": True}
    info = {"family": "unknown", "vision": False} | can
    model = OpenAIChatCompletionClient(
        model=council.MODEL, base_url=url, api_key="none", model_info=info
    )

    async def ask(name: str, task: str, shape: type | None = None) -> object:
        brief = council.BRIEFS.get(name, "You chair.")
        agent = AssistantAgent(name, model, system_message=brief, output_content_type=shape)
        return (await agent.run(task=task)).messages[-1].content

    async def hold() -> None:
        said = await asyncio.gather(*(ask(member, council.QUESTION) for member in council.BRIEFS))
        answers = dict(zip(council.BRIEFS, said, strict=True))
        rankings = await asyncio.gather(
            *(ask(one, council.to_rank(one, answers), council.Ranking) for one in answers)
        )
        assert await ask("Chair", council.to_synthesise(answers, rankings))

    yield Contender(hold)
    await model.close()
