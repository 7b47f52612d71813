"""A council as an OpenAI-compatible model."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from unswayed.api import openai_retries, streams
from unswayed.api.access import Key, Me
from unswayed.api.openai_answers import Answer
from unswayed.api.openai_replies import Reply
from unswayed.api.openai_requests import ChatRequest, council_for
from unswayed.catalog import entries
from unswayed.catalog.kinds import PACKS
from unswayed.errors import NotFound
from unswayed.orgs import keys
from unswayed.orgs.callers import Caller

_REFUSAL = {"description": "A refusal, in OpenAI's shape.", "content": {"application/json": {}}}
_ANSWER = {"description": "A chat completion.", "content": {"text/event-stream": {}}}

router = APIRouter(prefix="/v1", tags=["openai"], responses={"4XX": _REFUSAL})


class ChatModel(BaseModel):
    id: str
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str = "unswayed"


class ChatModels(BaseModel):
    object: Literal["list"] = "list"
    data: list[ChatModel]


@router.get("/models")
def list_models(me: Me) -> ChatModels:
    """`council`, and `council/PACK` for each pack."""
    with me.tenant.read() as tx:
        packs = [f"council/{pack.id}" for pack in entries.every(tx, me.settings, PACKS)]
    return ChatModels(data=[ChatModel(id=id) for id in ("council", *packs)])


@router.get("/models/{model:path}")
def get_model(me: Me, model: str) -> ChatModel:
    _pack_of(me, model)
    return ChatModel(id=model)


@router.post("/chat/completions", responses={200: _ANSWER})
def complete_chat(request: Request, me: Me, key: Key, chat: ChatRequest) -> Response:
    """Asks a council the last message, with the others as its earlier turns."""
    attempt = openai_retries.Attempt.of(request.headers)
    council = openai_retries.start_or_join(me, council_for(chat, _pack_of(me, chat.model)), attempt)
    events = streams.follow(
        request, me, lambda: keys.identify(me.directory, key or ""), council.id, council.last_event
    )
    return Reply(
        chat,
        Answer(me, council, events),
        lambda: openai_retries.mark(me, council.id, unanswered=True),
        retries=attempt.is_retry is not None,
    )


def _pack_of(caller: Caller, model: str) -> str | None:
    if model == "council":
        return None
    name, _, pack = model.partition("/")
    with caller.tenant.read() as tx:
        if name == "council" and entries.find(tx, caller.settings, PACKS, pack):
            return pack
    raise NotFound(
        f"There is no model {model[:100]!r}. Use council or council/PACK: /v1/models lists them.",
        field="model",
    )
