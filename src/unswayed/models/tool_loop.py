"""pydantic-ai's agent loop, over a model whose steps and tool calls the caller makes and saves."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import pydantic_ai
from pydantic import TypeAdapter
from pydantic_ai import Agent, RunContext
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models import Model
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.toolsets import AbstractToolset, ToolsetTool

from unswayed.models import tool_turns

# It would print an advertisement in the user's terminal.
pydantic_ai.BANNER_ENABLED = False

MOST_CALLS_IN_A_STEP = 8
_TOO_MANY = f"Not run: at most {MOST_CALLS_IN_A_STEP} calls are run at once."
_LONGEST_CORRECTION = 1000

# Given the results of the last step's calls, the next `Reply.tool_calls`, or None at the end.
Step = Callable[[list[str]], Awaitable[str | None]]
# Given a call's place in its step, the tool's name and the checked arguments.
LookUp = Callable[[int, str, Any], Awaitable[str]]


async def run(step: Step, look_up: LookUp, arguments: Mapping[str, type]) -> None:
    """`arguments` has the type that each tool takes. A call that fits none goes back corrected."""
    # The caller caps the steps, so the loop need never give up on a model's mistakes.
    agent = Agent(_Steps(step), name="seat", toolsets=[_Toolset(look_up, arguments)], retries=1000)
    agent.instrument = False  # Its traces would carry what a seat looked up.
    await agent.run("Begin.")


class _Steps(Model):
    """Numbers the calls of each step itself, since some servers repeat an id."""

    def __init__(self, step: Step) -> None:
        super().__init__()
        self._step = step
        self._ids: list[str] = []

    @property
    def model_name(self) -> str:
        return "steps"

    @property
    def system(self) -> str:
        return "unswayed"

    async def request(self, messages: list[ModelMessage], *_: Any, **__: Any) -> ModelResponse:
        returned = {
            part.tool_call_id: _result(part)
            for part in messages[-1].parts
            if isinstance(part, ToolReturnPart)
        }
        turn = await self._step([returned.get(id, _TOO_MANY) for id in self._ids])
        if turn is None:
            return ModelResponse([TextPart("Done.")])
        calls = tool_turns.loaded(turn).tool_calls
        self._ids = [f"{len(messages)}.{number}" for number in range(len(calls))]
        return ModelResponse(
            [
                ToolCallPart(call.tool_name, call.args, id)
                for call, id in zip(calls[:MOST_CALLS_IN_A_STEP], self._ids, strict=False)
            ]
        )


@dataclass
class _Toolset(AbstractToolset[object]):
    look_up: LookUp
    arguments: Mapping[str, type]

    @property
    def id(self) -> None:
        return None

    async def get_tools(self, ctx: RunContext[object]) -> dict[str, ToolsetTool[object]]:
        return {
            name: ToolsetTool(
                toolset=self,
                tool_def=ToolDefinition(name=name),
                max_retries=ctx.max_retries,
                args_validator=_validator(shape),
            )
            for name, shape in self.arguments.items()
        }

    async def call_tool(
        self, name: str, tool_args: Any, ctx: RunContext[object], tool: ToolsetTool[object]
    ) -> str:
        return await self.look_up(int(str(ctx.tool_call_id).rpartition(".")[2]), name, tool_args)


@cache
def _validator(shape: type) -> Any:
    return TypeAdapter(shape).validator


def _result(part: ToolReturnPart) -> str:
    text = part.model_response_str(wrap_if_error=False)
    return text if part.outcome == "success" else f"Error: {text[:_LONGEST_CORRECTION]}"
