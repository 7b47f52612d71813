"""One persona's turn: it speaks, skips, answers a person or, after a card, challenges."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel, create_model

from unswayed.crux import speech
from unswayed.crux.evidence import Evidence, Quoting
from unswayed.debates import answering, channel, novelty, reading, rooms
from unswayed.debates.state import Offer, Post, State, change
from unswayed.models.replies import Unusable
from unswayed.runs.resources import Citation
from unswayed.runs.run import CallResult, Failed, Run
from unswayed.store.tenant import Tx
from unswayed.text.overlap import words

REPLY_CHOICES = 6


class Answer(BaseModel):
    message: str


class Comment(Answer):
    move: Literal["comment", "challenge"]


@dataclass(frozen=True)
class Speech:
    content: str
    reply_to: Post | None
    challenges: bool
    citation: Citation | None

    @property
    def is_an_answer(self) -> bool:
        """A word is then enough, and so is one that the question has."""
        to = self.reply_to
        is_asked = to and to.kind == "say" and (to.agent_id or not {*to.content}.isdisjoint("?？"))
        return bool(is_asked and words(self.content))


def give(tx: Tx, state: State, offer: Offer) -> None:
    state.progress.floor = offer
    tx.emit("persona.typing", state.id, persona_id=offer.persona_id, room_id=None)


async def take(run: Run, state: State, evidence: Evidence, offer: Offer) -> None:
    earlier = [post.content for post in state.chat if post.number <= offer.upto]
    answer = await _ask(run, state, evidence, offer)
    if answer.value and (fault := _fault(answer.value, earlier, state)):
        second = await _ask(run, state, evidence, offer, fault)
        answer = second if second.value else answer
    if answer.capped:
        raise Failed(answer.full_error)
    await change(run, lambda tx, state: _record(tx, state, offer, answer, earlier, run.retries))


def _is_skip(said: Speech, earlier: list[str], state: State) -> bool:
    content = speech.cut(said.content)
    return not said.is_an_answer and novelty.is_empty(content, earlier, state.names.values())


def _fault(said: Speech, earlier: list[str], state: State) -> str | None:
    if _is_skip(said, earlier, state):
        return None
    if not speech.is_short(said.content):
        return "long"
    is_copy = not said.is_an_answer and novelty.is_near_copy(said.content, earlier)
    return "repeat" if is_copy else None


async def _ask(
    run: Run, state: State, evidence: Evidence, offer: Offer, fault: str | None = None
) -> CallResult[Speech]:
    persona, number = state.persona(offer.persona_id), state.progress.offers
    profile = await run.models.profile(persona.model)
    task = "answer" if offer.answers else "comment" if offer.card_id else "turn"
    about, memories = await run.read(
        lambda tx: (_about(tx, state, offer), reading.memories(tx, state, persona.id))
    )
    quotes = evidence.may_quote(profile, persona)
    prompt, seen = channel.prompt(
        profile,
        state,
        offer.upto,
        task,
        state.terms.seed + number,
        evidence.shared(profile),
        persona=persona,
        about=about,
        documents=evidence.own.get(persona.id, ()),
        memories=memories,
        quotes=quotes,
        fault=fault,
        number=number,
    )
    by_others = [post for post in reversed(seen) if post.persona_id != persona.id]
    choices = {post.label: post for post in by_others[:REPLY_CHOICES]}

    def spoken(turn: Any) -> str:
        return speech.own_words(turn.message, persona.name, state.names.values())

    def check(turn: Any) -> None:
        if offer.answers and not words(spoken(turn)):
            raise Unusable("A person has spoken to you, so answer. You may say that you cannot.")

    path = f"channel/turns/{task}/{number}" + ("/again" if fault else "")
    shape = _shape(task, quotes, *(() if about else choices))
    answer = await evidence.ask(run, path, profile, prompt, shape, check=check)
    if (turn := answer.value) is None:
        return CallResult(error=answer.error, quote=answer.quote, capped=answer.capped)
    said = Speech(
        content=spoken(turn),
        reply_to=about or choices.get(turn.reply_to),
        challenges=task == "comment" and turn.move == "challenge",
        citation=await evidence.cited(persona, answer),
    )
    return CallResult(said)


def _about(tx: Tx, state: State, offer: Offer) -> Post | None:
    """The person's message or the card that the turn is for."""
    if offer.answers:
        return channel.find(tx, state, offer.answers)
    return channel.card_post(tx, state, offer.card_id) if offer.card_id else None


@lru_cache(maxsize=256)
def _shape(task: str, quotes: bool, *labels: str) -> type[Any]:
    label: Any = Literal[(*labels, "none")]
    turn = create_model("Turn", reply_to=(label, ...), message=(str, ...))
    shape: type[Any] = {"answer": Answer, "comment": Comment}.get(task, turn)
    return create_model(shape.__name__, __base__=(shape, Quoting)) if quotes else shape


def _record(
    tx: Tx, state: State, offer: Offer, answer: CallResult[Speech], earlier: list[str], retries: int
) -> None:
    persona, progress = state.persona(offer.persona_id), state.progress
    progress.floor = None
    progress.offers += 1
    progress.offered = list(dict.fromkeys([*progress.offered, persona.id]))
    if offer.card_id:
        rooms.offered(tx, state.room_of(offer.card_id), persona.id)
    elif not offer.answers:
        progress.last_offered = persona.id
    if (said := answer.value) is None:
        channel.drop(tx, state, persona, answer.full_error, retries)
        return
    if offer.answers:
        answering.settle(state, offer)
    if _is_skip(said, earlier, state):
        progress.passed[persona.id] = offer.upto
        tx.emit("persona.skipped", state.id, persona_id=persona.id)
        return
    progress.said += 1
    posted = channel.post(
        tx,
        state,
        "say",
        speech.cut(said.content),
        author=persona.name,
        persona_id=persona.id,
        reply_to=said.reply_to.id if said.reply_to else None,
        card_id=offer.card_id if said.challenges else None,
        citation=said.citation,
    )
    if posted.card_id:
        if refusal := rooms.why_no_challenge(state, posted.card_id, persona.id):
            channel.warn(tx, state, f"That challenge opens no room: {refusal}.")
        else:
            rooms.open_challenge(tx, state, posted.card_id, posted)
