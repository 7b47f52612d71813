"""One answer that a model looks things up for. Each step is a saved call at a path of its own."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import BaseModel

from unswayed.models.calls import Message, Prompt, Reply
from unswayed.models.profiles import Profile
from unswayed.prompts import builder, fitting
from unswayed.runs import saved_calls
from unswayed.runs.results import CallResult, Lookup
from unswayed.runs.tool_servers import ToolFailed
from unswayed.runs.tools import Toolbox, Tools

if TYPE_CHECKING:
    from unswayed.runs.run import Question, Run

T = TypeVar("T")

# The most steps for one answer. The last has no tools.
MOST_STEPS = 12


@dataclass(frozen=True)
class _NoAnswer:
    """A step's tool calls, or none if it wrote prose where a schema was asked for."""

    tool_calls: str | None


async def answer(run: "Run", question: "Question[T]", tools: Tools) -> CallResult[T]:
    await asyncio.to_thread(import_module, "unswayed.models.tool_loop")
    from unswayed.models import tool_loop

    notice = builder.render(
        "runs/tools",
        steps=MOST_STEPS - 1,
        calls=tool_loop.MOST_CALLS_IN_A_STEP,
        has_schema=question.schema is not None,
    )
    async with aclosing(Toolbox(tools)) as toolbox:
        steps = _Steps(run, question, await run.models.profile(question.model), toolbox, notice)
        await tool_loop.run(steps.take, steps.look_up, tools.arguments)
    return replace(steps.result, looked_up=steps.looked_up)


class _Steps(Generic[T]):
    def __init__(
        self, run: "Run", question: "Question[T]", profile: Profile, toolbox: Toolbox, notice: str
    ) -> None:
        self._run, self._question, self._profile, self._toolbox = run, question, profile, toolbox
        self._prompt = question.prompt.adding(notice)
        self._number = 0
        self._lookups: dict[tuple[int, int], Lookup] = {}
        # A window that is known to be enough, by the last prompt that the server took.
        self._taken = 0
        self.result = CallResult[T]()

    @property
    def looked_up(self) -> tuple[Lookup, ...]:
        return tuple(self._lookups[place] for place in sorted(self._lookups))

    async def take(self, results: list[str]) -> str | None:
        """Takes the next step. Gives its tool calls, or else sets `result`."""
        self._extend(*(Message("tool", result) for result in results))
        self._number += 1
        step = await self._with_tools()
        if step and isinstance(step.value, _NoAnswer) and step.value.tool_calls:
            self._taken = fitting.needs(self._prompt, self._reserve)
            self._extend(Message("tool_calls", step.value.tool_calls))
            return step.value.tool_calls
        if step is None or isinstance(step.value, _NoAnswer):
            step = await self._closing(self._profile)
        elif self._number > 1 and (step.tools_refused or step.too_large):
            window = self._taken if step.too_large else self._profile.window
            step = await self._closing(self._profile.with_window(window))
        self.result = step
        return None

    async def look_up(self, number: int, tool: str, given: BaseModel | dict[str, Any]) -> str:
        arguments = given if isinstance(given, dict) else given.model_dump(exclude_none=True)
        run, path = self._run, self._path
        found = await run.read(lambda tx: saved_calls.lookup(tx, run.id, path, number))
        text, failed = found or await self._toolbox.call(tool, arguments)
        if not found:
            await run.write(
                lambda tx: saved_calls.save_lookup(tx, run.id, path, number, text, failed)
            )
        if not failed:
            self._lookups[self._number, number] = Lookup(tool, arguments, text)
        return builder.render("runs/tool_result", text=f"Error: {text}" if failed else text)

    @property
    def _path(self) -> str:
        """The first step is at the caller's own path."""
        return self._question.path + (f"/step/{self._number}" if self._number > 1 else "")

    @property
    def _reserve(self) -> int:
        """The tokens to keep for the answer."""
        return max(fitting.REPLY, min(self._prompt.max_tokens, (self._profile.window or 0) // 8))

    def _extend(self, *messages: Message) -> None:
        self._prompt = replace(self._prompt, messages=(*self._prompt.messages, *messages))

    async def _with_tools(self) -> CallResult[Any] | None:
        """None if the model must answer now."""
        run, window = self._run, self._profile.window
        question: Question[Any] = self._question
        step = replace(question, path=self._path, read=partial(_read, question))
        if saved := run.replayed(step):
            return saved
        closing = replace(question, path=f"{self._path}/closing")
        if self._number == MOST_STEPS or run.replayed(closing):
            return None
        try:
            prompt = replace(self._prompt, tools=await self._toolbox.specs())
        except ToolFailed as failure:
            return CallResult(error=str(failure))
        if window and fitting.needs(prompt, self._reserve) > window:
            return None
        return await run.answer(replace(step, prompt=prompt))

    async def _closing(self, profile: Profile) -> CallResult[T]:
        """Asks with no tools, since not every server obeys an order to call none.

        What was looked up is pasted. If it does not all fit, the longest texts are cut.
        """
        question, lookups = self._question, self.looked_up

        def prompt_with(characters: int) -> Prompt:
            if characters < 0:
                return question.prompt
            shown = [(one, one.text[:characters]) for one in lookups if characters]
            return question.prompt.adding(builder.render("runs/closing", lookups=shown))

        amounts = range(-1, max((len(one.text) for one in lookups), default=0) + 1)
        most = await asyncio.to_thread(
            fitting.most_that_fits, profile, amounts, prompt_with, self._reserve
        )
        closing = replace(question, path=f"{self._path}/closing", prompt=prompt_with(most))
        return await self._run.answer(closing)


def _read(question: "Question[T]", reply: Reply) -> T | _NoAnswer:
    """Ollama cannot be made to call a tool, so its model may answer in prose."""
    fields = (question.schema or {}).get("properties", ())
    is_prose = fields and not any(f'"{field}"' in reply.text for field in fields)
    return _NoAnswer(reply.tool_calls) if reply.tool_calls or is_prose else question.read(reply)
