"""How to put a request to one model, as learnt from what it refuses."""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, cast

from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
    TextPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from unswayed.models import failures, tool_turns
from unswayed.models.calls import Message, Prompt
from unswayed.models.outcomes import ANSWER_TOOL

# Providers count a model's hidden reasoning against the same limit as its answer.
HEADROOM = 8192

_ABOUT_SYSTEM = re.compile(r"system (role|message|prompt)|developer instruction|must alternate")
_ABOUT_LIMIT = re.compile(r"max_?(completion_|output_?|new_)?tokens")


@dataclass(frozen=True)
class RequestStyle:
    headroom: bool = True
    temperature: bool = True
    seed: bool = True
    system_role: bool = True
    limit_renamed: bool = False
    as_tool: bool = False
    # Whether a model that has tools and a schema is told that it must call one.
    forces_call: bool = True

    def messages(self, prompt: Prompt) -> list[ModelMessage]:
        """Neighbours of one role are joined, since many chat templates want roles to alternate."""

        def role(message: Message) -> str:
            return "user" if message.role == "system" and not self.system_role else message.role

        turns: list[ModelMessage] = []
        spoken = (one for one in prompt.messages if one.role not in ("tool_calls", "tool"))
        for name, alike in groupby(spoken, role):
            text = "\n\n".join(message.text for message in alike)
            if name == "assistant":
                turns.append(ModelResponse([TextPart(text)]))
                continue
            part = SystemPromptPart(text) if name == "system" else UserPromptPart(text)
            if turns and isinstance(last := turns[-1], ModelRequest):
                last.parts = [*last.parts, part]
            else:
                turns.append(ModelRequest([part]))
        return turns + tool_turns.history(prompt.messages)

    def token_limit(self, prompt: Prompt) -> int:
        return prompt.max_tokens + (HEADROOM if self.headroom else 0)

    def settings(self, prompt: Prompt, extra_body: dict[str, Any]) -> ModelSettings:
        limit = self.token_limit(prompt)
        if self.limit_renamed:
            extra_body = {**extra_body, "max_completion_tokens": limit}
        wanted = {
            "max_tokens": None if self.limit_renamed else limit,
            "temperature": prompt.temperature if self.temperature else None,
            # Google takes 32 bits with a sign, and to llama.cpp -1 means "at random".
            "seed": prompt.seed % 2**31 if self.seed and prompt.seed is not None else None,
            "extra_body": extra_body or None,
        }
        return cast(ModelSettings, {key: v for key, v in wanted.items() if v is not None})

    def output(self, prompt: Prompt, schema: dict[str, Any] | None) -> ModelRequestParameters:
        """Beside tools the answer is a tool too: under a forced schema, many servers call none."""
        tools = [
            ToolDefinition(
                name=tool.name,
                description=tool.description,
                parameters_json_schema=tool.parameters,
                strict=False,
            )
            for tool in prompt.tools
        ]
        if schema is None:
            return ModelRequestParameters(function_tools=tools)
        if not self.as_tool and not tools:
            shape = OutputObjectDefinition(schema, name=ANSWER_TOOL, strict=True)
            return ModelRequestParameters(output_mode="native", output_object=shape)
        answer = ToolDefinition(
            name=ANSWER_TOOL,
            description="Give your answer by calling this.",
            parameters_json_schema=schema,
            kind="output",
        )
        return ModelRequestParameters(
            function_tools=tools,
            output_mode="tool",
            output_tools=[answer],
            allow_text_output=bool(tools) and not self.forces_call,
        )

    def after(self, error: Exception, prompt: Prompt, *, has_schema: bool) -> "RequestStyle | None":
        """Another way to ask, if the refusal leaves one. No way is tried twice."""
        if failures.is_too_long(error):
            return replace(self, headroom=False) if self.headroom else None
        if not failures.is_about_the_request(error):
            return None
        words = failures.said(error).lower()
        renamed = "max_tokens" in words and "use 'max_completion_tokens'" in words
        hot, seeded = prompt.temperature is not None, prompt.seed is not None
        reshaped = replace(self, forces_call=False) if prompt.tools else replace(self, as_tool=True)
        ways = [
            (hot and "temperature" in words, replace(self, temperature=False)),
            (seeded and "seed" in words, replace(self, seed=False)),
            (renamed, replace(self, limit_renamed=True)),
            (_ABOUT_LIMIT.search(words), replace(self, headroom=False)),
            (_ABOUT_SYSTEM.search(words), replace(self, system_role=False)),
            (has_schema and failures.ABOUT_SCHEMA.search(words), reshaped),
        ]
        if not any(named for named, _ in ways):  # It does not say what it minds.
            ways = [
                (hot or seeded, replace(self, temperature=False, seed=False)),
                (has_schema, reshaped),
            ]
        return next((way for fits, way in ways if fits and way != self), None)
