"""Posting to the channel, and the part of it that a model reads."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

import regex
import sqlalchemy as sa

from unswayed.crux.evidence import with_quote
from unswayed.debates.resources import DebateSeat, Message
from unswayed.debates.state import Post, State
from unswayed.debates.tables import messages
from unswayed.models.calls import Prompt
from unswayed.models.profiles import Profile
from unswayed.prompts import fitting
from unswayed.prompts.builder import build, render
from unswayed.prompts.fences import Fenced
from unswayed.runs import search
from unswayed.runs.resources import Citation
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx

T = TypeVar("T")

# The window's start moves in steps, so that between them a prompt only grows and stays cached.
WINDOW, STEP = 10, 10
# What a room's own lines, task and reply may need of a model's window.
ROOM_TOKENS = 4000


def window(state: State, upto: int) -> list[Post]:
    start = max(0, upto - WINDOW) // STEP * STEP
    return [post for post in state.chat if start < post.number <= upto]


def transcript(posts: Sequence[Post]) -> list[str]:
    """A message's later lines are indented, so that none can pass for another's message."""
    labels = {post.id: post.label for post in posts}

    def shown(post: Post) -> str:
        reply = f" re {labels[post.reply_to]}" if post.reply_to in labels else ""
        author = f"{post.author}: " if post.author else ""
        said = with_quote(post.content, post.citation)
        return f"[{post.label}{reply}] {author}" + "\n  ".join(said.splitlines())

    return [shown(post) for post in posts]


def prompt(
    profile: Profile,
    state: State,
    upto: int,
    task: str,
    seed: int | None = None,
    material: Sequence[Fenced] = (),
    **values: object,
) -> tuple[Prompt, Sequence[Post]]:
    """The task after the material and the chat, and the messages that it holds."""

    def prompt_with(seen: Sequence[Post]) -> Prompt:
        chat = _chat(profile, state.topic, transcript(seen))
        return build(
            profile, f"debates/{task}", shared=[*material, chat], seed=seed, seen=seen, **values
        )

    seen = _newest(profile, window(state, upto), prompt_with, fitting.REPLY)
    return prompt_with(seen), seen


def for_a_room(profile: Profile, topic: str, stored: str, reserve: int = 0) -> Fenced:
    """The chat as it was at a room's entry, from the lines of its `transcript`."""

    def prompt_with(kept: Sequence[str]) -> Prompt:
        return Prompt.of(_chat(profile, topic, kept), "")

    at_entry = regex.split(r"\n(?=\S)", stored)
    return _chat(profile, topic, _newest(profile, at_entry, prompt_with, ROOM_TOKENS + reserve))


def _chat(profile: Profile, topic: str, messages: Sequence[str]) -> Fenced:
    return render("debates/channel", profile.size, topic=topic, messages=messages)


def _newest(
    profile: Profile, said: Sequence[T], prompt_with: Callable[[Sequence[T]], Prompt], reserve: int
) -> Sequence[T]:
    """The newest messages that fit, and at least one. If that is too large, its call is refused."""
    counts = range(1, max(len(said), 1) + 1)
    count = fitting.most_that_fits(profile, counts, lambda n: prompt_with(said[-n:]), reserve)
    return said[-count:]


def find(tx: Tx, state: State, id: str) -> Post | None:
    query = sa.select(messages).where(messages.c.debate_id == state.id, messages.c.id == id)
    row = tx.execute(query).mappings().first()
    return Post(**row) if row else None


def card_post(tx: Tx, state: State, card_id: str) -> Post:
    this = (messages.c.debate_id == state.id, messages.c.card_id == card_id)
    query = sa.select(messages).where(*this, messages.c.kind == "card")
    return Post(**tx.execute(query).mappings().one())


def mentioned(content: str, names: dict[str, str]) -> list[str]:
    """The ids of those named in the text: as the name is spelt, or in any case after an @."""
    letter = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]"
    cue = rf"(?V1)@((?i:\L<names>))(?!{letter})|(?<!{letter})(\L<names>)(?!{letter})"
    found = regex.findall(cue, content, names=list(names.values()))
    said = {(after_at or bare).casefold() for after_at, bare in found}
    return [id for id, name in names.items() if name.casefold() in said]


def post(
    tx: Tx,
    state: State,
    kind: Literal["say", "card", "notice"],
    content: str,
    *,
    author: str | None = None,
    persona_id: str | None = None,
    agent_id: str | None = None,
    reply_to: str | None = None,
    card_id: str | None = None,
    citation: Citation | None = None,
) -> Post:
    others = {id: name for id, name in state.names.items() if id != persona_id}
    message = Message(
        id=new_id(),
        kind=kind,
        persona_id=persona_id,
        agent_id=agent_id,
        author=author,
        content=content,
        reply_to=reply_to,
        mentions=mentioned(content, others) if kind == "say" else [],
        card_id=card_id,
        citation=citation,
        timestamp=tx.now,
    )
    posted = Post(**message.model_dump(), number=state.last_number + 1)
    tx.execute(messages.insert(), posted.model_dump() | {"debate_id": state.id})
    if kind != "notice":
        search.add(tx, state.id, [content])
    tx.emit("message.posted", state.id, **message.model_dump())
    state.recent.append(posted)
    return posted


def warn(tx: Tx, state: State, warning: str) -> None:
    """Posts a notice, unless one that differs only in its figures was posted before."""
    if (gist := regex.sub(r"[\d,]+", "", warning)) not in state.progress.warnings:
        state.progress.warnings.append(gist)
        post(tx, state, "notice", warning)


def drop(tx: Tx, state: State, persona: DebateSeat, error: str, retries: int) -> None:
    persona.error, persona.failed_in = error, retries
    tx.emit("persona.failed", state.id, persona_id=persona.id, error=error)
    post(tx, state, "notice", f"{persona.name} is out of the debate. {error}")
