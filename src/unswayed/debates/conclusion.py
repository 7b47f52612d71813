"""What a conclusion may say: only what a message or a card bears out, and no dissent left out."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from unswayed.crux.resources import Card
from unswayed.debates.resources import Conclusion, Debate, Message, Objection, Point
from unswayed.text.substance import has_substance

MOST_POINTS, LONGEST_POINT = 8, 1000


class DraftPoint(BaseModel):
    text: str
    sources: list[str]


class Draft(BaseModel):
    """As its writer gave it. A source is a message's label, such as m12."""

    agreed: list[DraftPoint] = []
    open: list[DraftPoint]
    moved: list[DraftPoint] = []
    next_tests: list[DraftPoint] = []
    objections: list[str] = []


def checked(draft: Draft, debate: Debate, read: Mapping[str, Message], model: str) -> Conclusion:
    """`read` has the messages that its writer was shown, by their labels."""

    def sources(labels: Sequence[str]) -> list[Message]:
        found = (read.get(label.strip("[] ").lower()) for label in labels)
        return list({one.id: one for one in found if one}.values())

    def points(drafted: Sequence[DraftPoint]) -> list[Point]:
        kept = (
            Point(text=one.text.strip()[:LONGEST_POINT], sources=[*map(_id, sources(one.sources))])
            for one in drafted
        )
        return [one for one in kept if one.sources and has_substance(one.text)][:MOST_POINTS]

    disputed = [card for card in debate.cards if not (card.resolved or card.superseded_by)]
    picked = sources(draft.objections)
    return Conclusion(
        agreed=points(draft.agreed),
        open=_with(points(draft.open), {card.id: card.question for card in disputed}),
        moved=points(draft.moved),
        next_tests=_with(points(draft.next_tests), {card.id: card.next_test for card in disputed}),
        objections=[
            objection
            for persona in debate.personas
            if (objection := _objection(persona.id, debate, disputed, picked))
        ],
        model=model,
        last_message=[one for one in debate.messages if one.kind != "notice"][-1].id,
    )


def _id(message: Message) -> str:
    return (message.kind == "card" and message.card_id) or message.id


def _with(points: list[Point], by_card: Mapping[str, str | None]) -> list[Point]:
    """A card that no point cites speaks for itself."""
    cited = {id for point in points for id in point.sources}
    left_out = {id: text for id, text in by_card.items() if text and id not in cited}
    return [*points, *(Point(text=text, sources=[id]) for id, text in left_out.items())]


def _objection(
    persona: str, debate: Debate, disputed: Sequence[Card], picked: Sequence[Message]
) -> Objection | None:
    """Its side of a card that is still open, or else the message picked, or else its last words."""
    last_words: dict[str, str] = {}
    cards = {card.id: card for card in debate.cards}
    for message in debate.messages:
        card = cards.get(_id(message))
        if side := card and card.personas.get(persona):
            last_words[_id(message)] = side.reasoning
        elif message.persona_id == persona:
            last_words[message.id] = message.content
    preferred = [
        *(card.id for card in reversed(disputed)),
        *map(_id, picked),
        *reversed(last_words),
    ]
    id = next((id for id in preferred if id in last_words), None)
    return Objection(persona_id=persona, text=last_words[id], sources=[id]) if id else None
