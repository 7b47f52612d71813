"""A model's turn of tool calls, as it is saved and as it is sent back."""

import json
from collections.abc import Sequence

from pydantic import TypeAdapter
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, ToolReturnPart

from unswayed.models.calls import Message
from unswayed.models.replies import cleaned

_RESPONSE = TypeAdapter(ModelResponse)
# A provider checks its signatures against these.
_KEPT = {"parts", "model_name", "provider_name"}


def dumped(response: ModelResponse) -> str:
    turn = _RESPONSE.dump_python(response, include=_KEPT, exclude_none=True)
    return json.dumps(cleaned(turn), ensure_ascii=False, default=str)


def loaded(tool_calls: str) -> ModelResponse:
    return _RESPONSE.validate_json(tool_calls)


def history(messages: Sequence[Message]) -> list[ModelMessage]:
    """Each turn of calls, and then their results under the same ids."""
    results = (message.text for message in messages if message.role == "tool")
    turns: list[ModelMessage] = []
    for turn in (loaded(message.text) for message in messages if message.role == "tool_calls"):
        returns = [
            ToolReturnPart(call.tool_name, next(results), call.tool_call_id)
            for call in turn.tool_calls
        ]
        turns += [turn, ModelRequest(returns)]
    return turns
