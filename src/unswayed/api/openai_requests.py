"""A chat completion as a question for a council."""

import json
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from unswayed.councils.resources import NewCouncil
from unswayed.errors import Invalid
from unswayed.text.fields import refusal

# Each option that would change the kind of answer, with the values under which it asks nothing.
_UNHONOURED: dict[str, tuple[object, ...]] = {
    "function_call": ("none", "auto"),
    "response_format": ({"type": "text"},),
    "n": (1,),
    "logprobs": (False,),
    "top_logprobs": (0,),
    "modalities": (["text"],),
    "audio": (),
    "web_search_options": (),
}
_ROLES = {"system": "system", "developer": "system", "user": "user", "assistant": "assistant"}
_TOOL_ROLES = ("tool", "function")


class ChatPart(BaseModel):
    type: str
    text: str = ""


class ChatMessage(BaseModel, extra="allow"):
    role: str
    content: str | Annotated[list[ChatPart], Field(max_length=1000, fail_fast=True)] | None = None


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class ChatRequest(BaseModel, extra="allow"):
    """Tools that are merely offered, and options that only tune sampling or length, are ignored."""

    model: str
    messages: list[ChatMessage] = Field(max_length=2000, fail_fast=True)
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    strategy: str | None = Field(default=None, description="It wins over the pack's.")


def council_for(chat: ChatRequest, pack: str | None) -> NewCouncil:
    if _forces_a_tool(getattr(chat, "tool_choice", None)):
        raise _unhonoured("a forced `tool_choice`", "tool_choice")
    for name, harmless in _UNHONOURED.items():
        if getattr(chat, name, None) not in (None, *harmless):
            raise _unhonoured(f"`{name}`", name)
    turns = [_turn(message, f"messages.{place}") for place, message in enumerate(chat.messages)]
    spoken = [place for place, turn in enumerate(turns) if turn["role"] != "system"]
    if not spoken or turns[spoken[-1]]["role"] != "user":
        raise Invalid("The last of the `messages` must be the user's question.", field="messages")
    question = turns.pop(spoken[-1])["content"]
    history = [turn for turn in turns if turn["content"].strip()]
    asked = {"question": question, "history": history, "pack": pack}
    try:
        return NewCouncil.model_validate(asked | {"strategy": chat.strategy or None})
    except ValidationError as error:
        fault = refusal(error)
        field = "strategy" if fault.field == "strategy" else "messages"
        raise Invalid(fault.detail, field=field) from None


def _forces_a_tool(choice: object) -> bool:
    match choice:
        case None | "none" | "auto" | {"type": "none" | "auto"}:
            return False
        case {"type": "allowed_tools", "allowed_tools": {"mode": "auto"}}:
            return False
    return True


def _turn(message: ChatMessage, place: str) -> dict[str, Any]:
    """A chat may have begun with a model that used tools. That is read as the assistant's text."""
    if message.role not in (*_ROLES, *_TOOL_ROLES):
        raise _unhonoured(f"a message with the role {message.role[:40]!r}", f"{place}.role")
    if getattr(message, "audio", None):
        raise _unhonoured("`audio` in a message", f"{place}.audio")
    content = message.content or ""
    if not isinstance(content, str):
        if other := next((part for part in content if part.type != "text"), None):
            raise _unhonoured(f"a part of the type {other.type[:40]!r}", f"{place}.content")
        content = "\n\n".join(part.text for part in content)
    if message.role in _TOOL_ROLES:
        return {"role": "assistant", "content": f"[A tool gave this.]\n{content}"}
    if called := getattr(message, "tool_calls", None) or getattr(message, "function_call", None):
        content += f"\n[It called a tool.]\n{json.dumps(called, ensure_ascii=False)}"
    return {"role": _ROLES[message.role], "content": content}


def _unhonoured(what: str, field: str) -> Invalid:
    cause = f"A council cannot honour {what}: it reads text, and gives one answer in prose."
    return Invalid(f"{cause} Leave it out.", field=field)
