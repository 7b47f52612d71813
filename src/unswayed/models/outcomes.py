"""Whether a response that arrived is an answer, and whether the model read all that was sent."""

import re

from pydantic_ai.messages import ModelResponse, TextPart

from unswayed.models.calls import Prompt
from unswayed.models.replies import clean
from unswayed.models.thinking import from_closing_tag, without_thinking

# The tool by which a model gives a structured answer.
ANSWER_TOOL = "answer"


def looks_up(response: ModelResponse, prompt: Prompt, *, has_schema: bool) -> bool:
    """Whether it calls tools, as against answering."""
    names = {call.tool_name for call in response.tool_calls}
    return bool(prompt.tools and names) and not (has_schema and ANSWER_TOOL in names)


def answer(response: ModelResponse, *, has_schema: bool) -> str:
    if has_schema and response.tool_calls:
        call = max(response.tool_calls, key=lambda call: call.tool_name == ANSWER_TOOL)
        return clean(call.args_as_json_str())
    text = "".join(part.content for part in response.parts if isinstance(part, TextPart))
    return from_closing_tag(clean(text))


def fault(response: ModelResponse, text: str) -> tuple[str, bool] | None:
    """What is wrong, and whether asking again could help."""
    if response.finish_reason == "content_filter":
        return "declined to answer. Try another model.", False
    if response.finish_reason == "length":
        return "was cut off at its token limit. The answer must be shorter.", True
    if response.finish_reason == "error":
        return "broke off before the end of its reply. Retry.", True
    if not without_thinking(text):
        return "gave no answer, or only its reasoning. Retry, or use another model.", True
    return None


def refusal(response: ModelResponse) -> str | None:
    reason = clean(str((response.provider_details or {}).get("refusal") or ""))[:300]
    return f"It said: {reason}" if reason else None


def unread(prompt: Prompt, tokens_read: int) -> int | None:
    """About how many tokens were sent, if it was clearly more than the server says it read."""
    if 4 * tokens_read > len(prompt.shared) + len(prompt.task):
        return None
    # A rule or an indent is few tokens, however long.
    text = re.sub(r"(\W)\1{3,}", r"\1", f"{prompt.shared} {prompt.task}")
    likely = len(text) // 4
    if not 0 < tokens_read < likely or likely < 1000:
        return None
    # No tokenizer fits prose into under a token for seven characters. A count that lands on a
    # power of two is a full window, or the half that Ollama keeps, and needs no such margin.
    fills_window = any(-2 <= tokens_read - 2**power <= 6 for power in range(10, 18))
    return likely if fills_window or tokens_read < len(text) // 7 else None
