"""A debate: its conclusion and cards first, then the talk that led to them."""

from collections.abc import Mapping

from unswayed.crux.resources import Room
from unswayed.debates.resources import Conclusion, Debate, Message, Point
from unswayed.reports.cards import card_box, with_source
from unswayed.reports.outline import (
    Block,
    Box,
    Depth,
    Paragraph,
    Report,
    Section,
    Tone,
    footer,
    headed,
    headline,
    items,
)
from unswayed.text.showing import count

OBJECTIONS = "Where each still stands, in its own words"
OUTDATED = "This was written before the latest messages."


def outline(debate: Debate) -> Report:
    names = {persona.id: persona.name for persona in debate.personas}
    openings = items(*((f"{one.name} ({one.model})", one.opening) for one in debate.personas))
    failures = items(*((f"{one.name} failed", one.error) for one in debate.personas))
    labels = source_labels(debate)
    cards: list[Block] = [
        card_box(card, names, Paragraph(card.id, labels[card.id].capitalize()), labels=labels)
        for card in debate.cards
    ]
    channel = items(*(_said(debate, one, labels) for one in debate.messages))
    title = headline(debate.topic)
    sections = [
        Section("failures", "Failures", failures, Depth.SHORT),
        Section("conclusion", "Conclusion", _conclusion(debate, names), Depth.SHORT),
        Section("cards", "Crux cards", cards or items(("", debate.no_room_because)), Depth.SHORT),
        Section("openings", "Opening positions, written in private", openings, Depth.SUMMARY),
        Section("channel", "The channel", channel, Depth.SUMMARY),
        *(
            Section(f"room_{n}", f"Room {n}: {room.question or room.topic}", _room(room, names))
            for n, room in enumerate(debate.rooms, 1)
        ),
        Section("files", "Read with it", items(*(("", one.name) for one in debate.files))),
        Section("text", "Topic", [] if title == debate.topic else [Paragraph(debate.topic)]),
    ]
    tone: Tone = "plain" if debate.status == "finished" else "warning"
    ending = footer(debate.id, debate.usage)
    return Report("Debate", title, _outcome(debate), tone, sections, ending)


def _conclusion(debate: Debate, names: Mapping[str, str]) -> list[Block]:
    failure: list[Block] = []
    if debate.conclusion_error:
        retry = Paragraph(f"To ask again: `unswayed retry {debate.id}`")
        failure = [Box("", [Paragraph(debate.conclusion_error), retry], "", "warning")]
    if not (written := debate.conclusion):
        return failure
    labels = source_labels(debate)

    def told(point: Point) -> str:
        return f"{point.text} ({', '.join(labels[id] for id in point.sources)})"

    blocks = [*failure, *[Paragraph(OUTDATED)] * is_outdated(debate)]
    for title, points in parts(written):
        blocks += headed(title, items(*(("", told(point)) for point in points)))
    own_words = ((names[one.persona_id], told(one)) for one in written.objections)
    return blocks + headed(OBJECTIONS, items(*own_words))


def parts(written: Conclusion) -> list[tuple[str, list[Point]]]:
    return [
        ("Agreed", written.agreed),
        ("Still open", written.open),
        ("Who moved, and why", written.moved),
        ("What to test next", written.next_tests),
    ]


def source_labels(debate: Debate) -> dict[str, str]:
    """What a reader calls each message and card, by its id."""
    said = (one for one in debate.messages if one.kind == "say")
    return {
        **{one.id: f"message {number}" for number, one in enumerate(said, 1)},
        **{card.id: f"card {number}" for number, card in enumerate(debate.cards, 1)},
    }


def is_outdated(debate: Debate) -> bool:
    said = [one.id for one in debate.messages if one.kind != "notice"]
    return bool(debate.conclusion and debate.conclusion.last_message != said[-1])


def _outcome(debate: Debate) -> str:
    state = "Still running" if debate.status == "running" else debate.status.capitalize()
    said = sum(message.kind == "say" for message in debate.messages)
    made = f"{count(said, 'message')} and {count(len(debate.cards), 'card')}"
    spoke = sum(bool(persona.opening) for persona in debate.personas)
    models = count(debate.distinct_models, "distinct model")
    who = f"{spoke} of {len(debate.personas)} personas spoke, on {models}"
    return f"{state}, with {made}. {who}. {debate.ended_because or ''}".strip()


def _said(debate: Debate, message: Message, labels: Mapping[str, str]) -> tuple[str, str]:
    if message.kind == "card":
        # The card itself stands above the channel.
        return labels[message.card_id or ""].capitalize(), message.content.partition("\n")[0]
    who = message.author or message.kind.capitalize()
    if message.kind == "say" and message.card_id:
        who += ", challenging a card"
    elif answered := next((one for one in debate.messages if one.id == message.reply_to), None):
        who += f", to {answered.author or 'a ' + answered.kind}"
    number = f" ({labels[message.id]})" if message.id in labels else ""
    return who + number, with_source(message.content, message.citation)


def _room(room: Room, names: Mapping[str, str]) -> list[Block]:
    blocks: list[Block] = [
        Paragraph(", ".join(names.get(id, id) for id in room.personas), "Inside")
    ]
    if room.status != "finished":
        cause = [Paragraph(room.stalled_because)] if room.stalled_because else []
        blocks.append(Box(f"{room.status.capitalize()}: no card", [*cause], room.phase, "warning"))
    for phase in dict.fromkeys(line.phase for line in room.transcript):
        lines = [line for line in room.transcript if line.phase == phase]
        said = [
            (names.get(line.persona_id, line.persona_id), with_source(line.content, line.citation))
            for line in lines
        ]
        blocks += headed(phase.capitalize(), items(*said))
    return blocks
