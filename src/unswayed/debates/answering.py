"""A person who speaks gets an answer, also past the cap on messages."""

from unswayed.debates import attention, channel
from unswayed.debates.state import Offer, OwedAnswer, Post, State
from unswayed.store.tenant import Tx

# So that a flood of posts costs no more than this.
MOST_OWED = 20


def owe(tx: Tx, state: State, said: Post, replied_to: str | None) -> None:
    """Each persona that it names or replies to owes an answer. If there is none, any one does."""
    named = list(dict.fromkeys(filter(None, [replied_to, *said.mentions])))
    outside = {persona.id for persona in state.outside}
    owed = [id for id in named if state.persona(id).error is None]
    for id in owed:
        if id not in outside:
            _say(tx, state, f"{state.names[id]} is in a crux room, and will answer afterwards.")
    for id in named:
        if id not in owed:
            _say(tx, state, f"{state.names[id]} is out of the debate, and cannot answer.")
    if not (owed or outside):
        _say(tx, state, "All are in crux rooms. The first to come back will answer.")
    anyone: list[str | None] = [None]
    state.progress.owed_answers += [
        OwedAnswer(message_id=said.id, persona_id=id) for id in owed or anyone
    ]


def next_offer(state: State) -> Offer | None:
    """For the oldest message that someone outside the rooms can answer."""
    for owed in state.progress.owed_answers:
        is_out = owed.persona_id and state.persona(owed.persona_id).error
        able = [one for one in state.outside if is_out or owed.persona_id in (None, one.id)]
        if able:
            persona = attention.keenest(able, state)
            return Offer(persona_id=persona.id, upto=state.last_number, answers=owed.message_id)
    return None


def settle(state: State, offer: Offer) -> None:
    """The debt that the offer was for: this persona's own, or else one that it took over."""
    owed = [one for one in state.progress.owed_answers if one.message_id == offer.answers]

    def is_for_another(one: OwedAnswer) -> bool:
        return one.persona_id not in (None, offer.persona_id) and not (
            one.persona_id and state.persona(one.persona_id).error
        )

    state.progress.owed_answers.remove(min(owed, key=is_for_another))


def _say(tx: Tx, state: State, notice: str) -> None:
    channel.post(tx, state, "notice", notice)
