"""A chat completion as a question for a council."""

from typing import Any

from pydantic import BaseModel, ValidationError

from unswayed.councils.resources import NewCouncil
from unswayed.errors import Invalid
from unswayed.text.fields import refusal

# Each option that would change the kind of answer, with the values under which it asks nothing.
_UNHONOURED: dict[str, tuple[object, ...]] = {
    "tools": ([],),
    "functions": ([],),
    "tool_choice": ("none", "auto"),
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


class ChatPart(BaseModel):
    type: str
    text: str = ""


class ChatMessage(BaseModel, extra="allow"):
    role: str
    content: str | list[ChatPart] | None = None


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class ChatRequest(BaseModel, extra="allow"):
    """Options that only tune sampling or length, such as `temperature`, are ignored."""

    model: str
    messages: list[ChatMessage]
    stream: bool | None = None
    stream_options: StreamOptions | None = None


def council_for(chat: ChatRequest, pack: str | None) -> NewCouncil:
    for name, harmless in _UNHONOURED.items():
        if getattr(chat, name, None) not in (None, *harmless):
            raise _unhonoured(f"`{name}`", name)
    turns = [_turn(message, f"messages.{place}") for place, message in enumerate(chat.messages)]
    spoken = [place for place, turn in enumerate(turns) if turn["role"] != "system"]
    if not spoken or turns[spoken[-1]]["role"] != "user":
        raise Invalid("The last of the `messages` must be the user's question.", field="messages")
    question = turns.pop(spoken[-1])["content"]
    history = [turn for turn in turns if turn["content"].strip()]
    try:
        return NewCouncil.model_validate({"question": question, "history": history, "pack": pack})
    except ValidationError as error:
        raise Invalid(refusal(error).detail, field="messages") from None


def _turn(message: ChatMessage, place: str) -> dict[str, Any]:
    if message.role not in _ROLES:
        raise _unhonoured(f"a message with the role {message.role[:40]!r}", f"{place}.role")
    for name in ("tool_calls", "function_call", "audio"):
        if getattr(message, name, None):
            raise _unhonoured(f"`{name}` in a message", f"{place}.{name}")
    content = message.content or ""
    if not isinstance(content, str):
        if other := next((part for part in content if part.type != "text"), None):
            raise _unhonoured(f"a part of the type {other.type[:40]!r}", f"{place}.content")
        content = "\n\n".join(part.text for part in content)
    return {"role": _ROLES[message.role], "content": content}


def _unhonoured(what: str, field: str) -> Invalid:
    cause = f"A council cannot honour {what}: it reads text, and gives one answer in prose."
    return Invalid(f"{cause} Leave it out.", field=field)
