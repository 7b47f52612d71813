"""Who most wants the floor, by words alone: it costs no model call."""

import random
from collections.abc import Sequence

from unswayed.debates.state import Persona, Post
from unswayed.text.overlap import words
from unswayed.text.subject import content, stem

MENTION, REPLY, RELEVANCE = 3.0, 1.5, 1.0
# For each message since it last spoke, so that two who answer each other cannot keep the floor.
WAITING = 0.5
CHANCE = 0.1


def keenest(
    personas: Sequence[Persona], chat: Sequence[Post], topic: str, dice: random.Random
) -> Persona:
    return max(personas, key=lambda persona: pull(persona, chat, topic) + CHANCE * dice.random())


def pull(persona: Persona, chat: Sequence[Post], topic: str) -> float:
    own = [place for place, post in enumerate(chat) if post.persona_id == persona.id]
    unanswered = chat[own[-1] + 1 :] if own else chat
    own_ids = {chat[place].id for place in own}
    # Personas name each other out of habit, so only a person's mention outweighs a long wait.
    mentions = [MENTION if p.agent_id else REPLY for p in unanswered if persona.id in p.mentions]
    replies = [REPLY for post in unanswered if post.reply_to in own_ids]
    return (
        max(mentions + replies, default=0)
        + RELEVANCE * _relevance(persona.brief, chat[-1].content if chat else topic)
        + WAITING * min(len(unanswered), 5)
    )


def _relevance(brief: str, text: str) -> float:
    """Three terms in common are as good as any more."""
    first, second = ({stem(word) for word in content(words(t))} for t in (brief, text))
    return min(len(first & second), 3) / 3
