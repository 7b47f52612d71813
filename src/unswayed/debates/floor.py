"""Who is offered the floor next. There is no moderator."""

import random

from unswayed.debates import answering, attention
from unswayed.debates.resources import DebateSeat
from unswayed.debates.state import Offer, State


def next_offer(state: State) -> Offer | None:
    """None when the channel has to wait for a room, or has no more to say."""
    if answer := answering.next_offer(state):
        return answer
    outside = state.outside
    for room in state.rooms:
        for persona in outside:
            if persona.id in room.owed:
                return Offer(persona_id=persona.id, upto=state.last_number, card_id=room.card_id)
    if len(outside) < 2 or is_full(state):
        return None
    if ready := [persona for persona in outside if _is_ready(persona, state)]:
        return Offer(
            persona_id=_choose([p for p in ready if p in state.unheard] or ready, state).id,
            upto=state.last_number,
        )
    return None


def is_full(state: State) -> bool:
    return state.progress.said >= state.terms.max_messages


def _is_ready(persona: DebateSeat, state: State) -> bool:
    """Nobody speaks twice in a row, or is asked twice about the same message."""
    passed = state.progress.passed.get(persona.id, -1)
    if not state.chat:
        return passed < 0
    latest = state.chat[-1]
    return latest.persona_id != persona.id and passed < latest.number


def _choose(ready: list[DebateSeat], state: State) -> DebateSeat:
    terms, progress = state.terms, state.progress
    if terms.turns == "attention":
        return attention.keenest(ready, state)
    order = random.Random(terms.seed).sample(list(state.names), len(state.personas))
    start = order.index(progress.last_offered) + 1 if progress.last_offered else 0
    return min(ready, key=lambda persona: (order.index(persona.id) - start) % len(order))
