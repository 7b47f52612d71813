"""A prompt as a request, in the form that the model's profile says it takes."""

import json
from dataclasses import replace
from itertools import groupby
from typing import Any, Literal

from pydantic_ai import messages as parts
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.profiles import DEFAULT_PROMPTED_OUTPUT_TEMPLATE
from pydantic_ai.tools import ToolDefinition

from unswayed.models import caching, tool_turns
from unswayed.models.calls import Message, Prompt
from unswayed.models.features import Features
from unswayed.models.outcomes import ANSWER_TOOL

# Providers count a model's hidden reasoning against the same limit as its answer.
HEADROOM = 8192


def request(profile: Features, prompt: Prompt, schema: dict[str, Any] | None) -> dict[str, Any]:
    """The arguments of pydantic-ai's `model_request`."""
    asked, cache = _output(profile, prompt, schema), caching.setting(profile, prompt)
    settings = {
        "max_tokens": token_limit(profile, prompt),
        "temperature": temperature(profile, prompt),
        "cache": cache,
        # It would tell the model that a tag in a user's turn can have a system's authority.
        "framing_announcement": "never",
    }
    if prompt.seed is not None and profile.get("supports_seed", True):
        # Google takes 32 bits with a sign, and to llama.cpp -1 means "at random".
        settings["seed"] = prompt.seed % 2**31
    if schema and asked.output_mode in ("prompted", "text"):
        # pydantic-ai would send it as a system message, which some of these models also refuse.
        shape = DEFAULT_PROMPTED_OUTPUT_TEMPLATE.format(schema=json.dumps(schema))
        prompt = prompt.adding(shape.strip())
    if cache:  # As blocks of their own, so that a call that shares only the first can read it.
        shared = [one for one in prompt.messages if one.cacheable and one.role == "system"]
        asked.instruction_parts = [parts.InstructionPart(one.text) for one in shared]
        prompt = replace(prompt, messages=prompt.messages[len(shared) :])
    return {
        "messages": _turns(profile, prompt),
        "model_settings": {name: value for name, value in settings.items() if value is not None},
        "model_request_parameters": asked,
    }


def token_limit(profile: Features, prompt: Prompt) -> int:
    limit = prompt.max_tokens + (HEADROOM if profile.get("has_room_to_reason", True) else 0)
    return min(limit, profile.get("max_output_tokens", limit))


def temperature(profile: Features, prompt: Prompt) -> float | None:
    if not profile.get("supports_temperature", True):
        return None
    return profile.get("default_temperature") if prompt.temperature is None else prompt.temperature


def output_mode(profile: Features) -> Literal["native", "tool", "prompted", "text"]:
    if profile.get("supports_json_schema_output"):
        return "native"
    if profile.get("supports_tools", True) and profile.get("supports_tool_output", True):
        return "tool"
    return "prompted" if profile.get("supports_json_object_output") else "text"


def _turns(profile: Features, prompt: Prompt) -> list[parts.ModelMessage]:
    """Neighbours of one role are joined, since many chat templates want roles to alternate."""

    def role(message: Message) -> str:
        is_folded = message.role == "system" and not profile.get("supports_system_role", True)
        return "user" if is_folded else message.role

    turns: list[parts.ModelMessage] = []
    spoken = (one for one in prompt.messages if one.role not in ("tool_calls", "tool"))
    for name, alike in groupby(spoken, role):
        text = "\n\n".join(message.text for message in alike)
        if name == "assistant":
            turns.append(parts.ModelResponse([parts.TextPart(text)]))
            continue
        part = parts.SystemPromptPart(text) if name == "system" else parts.UserPromptPart(text)
        if turns and isinstance(last := turns[-1], parts.ModelRequest):
            last.parts = [*last.parts, part]
        else:
            turns.append(parts.ModelRequest([part]))
    return turns + tool_turns.history(prompt.messages)


def _output(
    profile: Features, prompt: Prompt, schema: dict[str, Any] | None
) -> ModelRequestParameters:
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
    if not tools and (mode := output_mode(profile)) != "tool":
        shape = OutputObjectDefinition(schema, name=ANSWER_TOOL, strict=mode == "native")
        return ModelRequestParameters(
            output_mode=mode, output_object=shape, prompted_output_template=False
        )
    answer = ToolDefinition(
        name=ANSWER_TOOL,
        description="Give your answer by calling this.",
        parameters_json_schema=schema,
        kind="output",
    )
    return ModelRequestParameters(
        function_tools=tools, output_mode="tool", output_tools=[answer], allow_text_output=False
    )
