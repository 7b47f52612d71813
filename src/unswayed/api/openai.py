"""A council as an OpenAI-compatible model."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from unswayed.api import openai_retries, streams
from unswayed.api.access import Key, Me, models_of
from unswayed.api.openai_answers import CouncilAnswer, TaskAnswer
from unswayed.api.openai_replies import ChatResponse, silent_seconds
from unswayed.api.openai_requests import ChatRequest, council_for
from unswayed.catalog import entries
from unswayed.catalog.kinds import PACKS
from unswayed.councils import tasks
from unswayed.errors import NotFound
from unswayed.orgs import keys
from unswayed.orgs.callers import Caller

_NAMES = ("council", "task")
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
    """`council` and `task`, each also as `NAME/PACK` for every pack."""
    with me.tenant.read() as tx:
        packs = ["", *(f"/{pack.id}" for pack in entries.every(tx, me.settings, PACKS))]
    return ChatModels(data=[ChatModel(id=name + pack) for name in _NAMES for pack in packs])


@router.get("/models/{model:path}")
def get_model(me: Me, model: str) -> ChatModel:
    _pack_of(me, model)
    return ChatModel(id=model)


@router.post("/chat/completions", responses={200: _ANSWER})
def complete_chat(request: Request, me: Me, key: Key, chat: ChatRequest) -> Response:
    """Asks a council, or for `task` one model, the last message. The others are earlier turns."""
    asked = council_for(chat, _pack_of(me, chat.model))
    silence = silent_seconds(request.headers, has_public_url=bool(me.settings.public_url))
    if chat.model.partition("/")[0] == "task":
        models = models_of(request)
        return ChatResponse(chat, TaskAnswer(me, models, tasks.prepare(me, asked)), silence)
    council = openai_retries.start_or_join(me, asked, openai_retries.Attempt.of(request.headers))
    events = streams.follow(
        request, me, lambda: keys.identify(me.directory, key or ""), council.id, council.last_event
    )
    return ChatResponse(chat, CouncilAnswer(me, council, events), silence)


def _pack_of(caller: Caller, model: str) -> str | None:
    if model in _NAMES:
        return None
    name, _, pack = model.partition("/")
    with caller.tenant.read() as tx:
        if name in _NAMES and entries.find(tx, caller.settings, PACKS, pack):
            return pack
    raise NotFound(
        f"There is no model {model[:100]!r}. Use council or council/PACK: /v1/models lists all.",
        field="model",
    )
