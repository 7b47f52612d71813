"""One persona's turn: it speaks, skips or, after a card, challenges."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel, create_model

from unswayed.crux import speech
from unswayed.debates import channel, novelty, rooms
from unswayed.debates.state import Offer, Post, State, change
from unswayed.runs.run import CallResult, Failed, Run
from unswayed.store.tenant import Tx

REPLY_CHOICES = 6


class Comment(BaseModel):
    message: str
    move: Literal["comment", "challenge"]


@dataclass(frozen=True)
class Speech:
    content: str
    reply_to: str | None
    challenges: bool


def give(tx: Tx, state: State, offer: Offer) -> None:
    state.progress.floor = offer
    tx.emit("persona.typing", state.id, persona_id=offer.persona_id, room_id=None)


async def take(run: Run, state: State, offer: Offer) -> None:
    card_id = offer.card_id
    card = await run.read(lambda tx: channel.card_post(tx, state, card_id)) if card_id else None
    earlier = [post.content for post in state.chat if post.number <= offer.upto]
    answer = await _ask(run, state, offer, card)
    if answer.value and (fault := _fault(answer.value.content, earlier, state)):
        second = await _ask(run, state, offer, card, fault)
        answer = second if second.value else answer
    if answer.capped:
        raise Failed(answer.full_error)
    await change(run, lambda tx, state: _record(tx, state, offer, answer, earlier, run.retries))


def _fault(content: str, earlier: list[str], state: State) -> str | None:
    if novelty.is_empty(content, earlier, state.names.values()):
        return None
    if not speech.is_short(content):
        return "long"
    return "repeat" if novelty.is_near_copy(content, earlier) else None


async def _ask(
    run: Run, state: State, offer: Offer, card: Post | None, fault: str | None = None
) -> CallResult[Speech]:
    persona, number = state.persona(offer.persona_id), state.progress.offers
    prompt, seen = channel.prompt(
        await run.models.profile(persona.model),
        state,
        offer.upto,
        "comment" if card else "turn",
        state.terms.seed + number,
        persona=persona,
        card=card,
        fault=fault,
        number=number,
    )
    by_others = [post for post in reversed(seen) if post.persona_id != persona.id]
    choices = {post.label: post.id for post in by_others[:REPLY_CHOICES]}
    path = f"channel/turns/offer/{number}" + ("/again" if fault else "")
    shape: type[Any] = Comment if card else _shape(*choices)
    answer = await run.ask(path, persona.model, prompt, shape)
    if (turn := answer.value) is None:
        return CallResult(error=answer.error, quote=answer.quote, capped=answer.capped)
    said = Speech(
        content=speech.own_words(turn.message, persona.name, state.names.values()),
        reply_to=card.id if card else choices.get(turn.reply_to),
        challenges=card is not None and turn.move == "challenge",
    )
    return CallResult(said)


@lru_cache(maxsize=256)
def _shape(*labels: str) -> type[Any]:
    label: Any = Literal[(*labels, "none")]
    return create_model("Turn", reply_to=(label, ...), message=(str, ...))


def _record(
    tx: Tx, state: State, offer: Offer, answer: CallResult[Speech], earlier: list[str], retries: int
) -> None:
    persona, progress = state.persona(offer.persona_id), state.progress
    progress.floor = None
    progress.offers += 1
    if offer.card_id:
        rooms.offered(tx, state.room_of(offer.card_id), persona.id)
    else:
        progress.last_offered = persona.id
    if (said := answer.value) is None:
        channel.drop(tx, state, persona, answer.full_error, retries)
        return
    content = speech.cut(said.content)
    if novelty.is_empty(content, earlier, state.names.values()):
        progress.passed[persona.id] = offer.upto
        tx.emit("persona.skipped", state.id, persona_id=persona.id)
        return
    progress.said += 1
    posted = channel.post(
        tx,
        state,
        "say",
        content,
        author=persona.name,
        persona_id=persona.id,
        reply_to=said.reply_to,
        card_id=offer.card_id if said.challenges else None,
    )
    if posted.card_id:
        if refusal := rooms.why_no_challenge(state, posted.card_id, persona.id):
            channel.warn(tx, state, f"That challenge opens no room: {refusal}.")
        else:
            rooms.open_challenge(tx, state, posted.card_id, posted)
