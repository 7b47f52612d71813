"""Who most wants the floor, by words alone: it costs no model call."""

import random
from collections.abc import Sequence

from unswayed.debates.resources import DebateSeat
from unswayed.debates.state import State
from unswayed.text.subject import terms

# For being named or replied to. Personas do that out of habit, so a long wait outweighs it.
CALLED = 1.5
RELEVANCE = 1.0
# For each message since its last turn, so that two who answer each other cannot keep the floor.
WAITING = 0.5
CHANCE = 0.1


def keenest(personas: Sequence[DebateSeat], state: State) -> DebateSeat:
    dice = random.Random(f"{state.terms.seed}/{state.progress.offers}")
    return max(personas, key=lambda persona: pull(persona, state) + CHANCE * dice.random())


def pull(persona: DebateSeat, state: State) -> float:
    chat = state.chat
    own = {post.id: post.number for post in chat if post.persona_id == persona.id}
    last_turn = max([state.progress.passed.get(persona.id, 0), *own.values()])
    unanswered = [post for post in chat if post.number > last_turn]
    is_called = any(persona.id in post.mentions or post.reply_to in own for post in unanswered)
    return (
        CALLED * is_called
        + RELEVANCE * _relevance(persona.brief, chat[-1].content if chat else state.topic)
        + WAITING * len(unanswered)
    )


def _relevance(brief: str, text: str) -> float:
    """From 0 to 1, by the terms that both share. Three give the full score."""
    first, second = terms(brief), terms(text)
    return min(len(first & second), 3) / 3
