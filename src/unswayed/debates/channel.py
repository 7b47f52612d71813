"""Posting to the channel, and the part of it that a model reads."""

from typing import Literal

import regex
import sqlalchemy as sa

from unswayed.debates.resources import DebateSeat, Message
from unswayed.debates.state import Post, State
from unswayed.debates.tables import messages
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx
from unswayed.text.templates import render

# The window's start moves in steps, so that between them a prompt only grows and stays cached.
WINDOW, STEP = 10, 10


def window(state: State, upto: int) -> list[Post]:
    start = max(0, upto - WINDOW) // STEP * STEP
    return [post for post in state.chat if start < post.number <= upto]


def transcript(state: State, upto: int) -> str:
    posts = window(state, upto)
    labels = {post.id: post.label for post in posts}
    return render("unswayed.debates", "channel", state=state, posts=posts, labels=labels)


def card_post(tx: Tx, state: State, card_id: str) -> Post:
    this = (messages.c.debate_id == state.id, messages.c.card_id == card_id)
    query = sa.select(messages).where(*this, messages.c.kind == "card")
    return Post(**tx.execute(query).mappings().one())


def mentioned(content: str, names: dict[str, str]) -> list[str]:
    """A name counts as it is spelt, or in any case after an @."""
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
        timestamp=tx.now,
    )
    posted = Post(**message.model_dump(), number=state.last_number + 1)
    tx.execute(messages.insert(), posted.model_dump() | {"debate_id": state.id})
    tx.emit("message.posted", state.id, **message.model_dump())
    state.recent.append(posted)
    return posted


def warn(tx: Tx, state: State, warning: str) -> None:
    """A notice that is posted once, whatever figures it comes with later."""
    if (gist := regex.sub(r"[\d,]+", "", warning)) not in state.progress.warnings:
        state.progress.warnings.append(gist)
        post(tx, state, "notice", warning)


def drop(tx: Tx, state: State, persona: DebateSeat, error: str, retries: int) -> None:
    persona.error, persona.failed_in = error, retries
    tx.emit("persona.failed", state.id, persona_id=persona.id, error=error)
    post(tx, state, "notice", f"{persona.name} is out of the debate. {error}")
