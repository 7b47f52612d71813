"""A debate: its cards first, then the talk that led to them."""

from collections.abc import Mapping

from unswayed.crux.resources import Card, Room
from unswayed.debates.resources import Debate, Message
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


def outline(debate: Debate) -> Report:
    names = {persona.id: persona.name for persona in debate.personas}
    openings = items(*((f"{one.name} ({one.model})", one.opening) for one in debate.personas))
    failures = items(*((f"{one.name} failed", one.error) for one in debate.personas))
    cards: list[Block] = [
        card_box(card, names, Paragraph(card.id, "Card")) for card in debate.cards
    ]
    channel = items(*(_said(debate, one) for one in debate.messages))
    title = headline(debate.topic)
    sections = [
        Section("failures", "Failures", failures, Depth.SHORT),
        Section("cards", "Crux cards", cards, Depth.SHORT),
        Section("openings", "Opening positions, written in private", openings, Depth.SUMMARY),
        Section("channel", "The channel", channel, Depth.SUMMARY),
        *(
            Section(f"room_{n}", f"Room {n}: {room.question or room.topic}", _room(room, names))
            for n, room in enumerate(debate.rooms, 1)
        ),
        Section("text", "Topic", [] if title == debate.topic else [Paragraph(debate.topic)]),
    ]
    tone: Tone = "plain" if debate.status == "finished" else "warning"
    ending = footer(debate.id, debate.usage)
    return Report("Debate", title, _outcome(debate), tone, sections, ending)


def card_box(card: Card, names: Mapping[str, str], *more: Block) -> Box:
    sides = [
        Paragraph(
            f"{side.position}. {side.reasoning}\nWould change its mind: {side.falsifier}",
            names.get(id, id),
        )
        for id, side in card.personas.items()
    ]
    found = {"Root cause": card.diagnosis, "What changed": card.resolution}
    findings = [Paragraph(text, label) for label, text in found.items() if text]
    tag = f"{card.disagreement_type}, {'resolved' if card.resolved else 'unresolved'}"
    return Box(card.question, [*sides, *findings, *more], tag, "good" if card.resolved else "plain")


def _outcome(debate: Debate) -> str:
    state = "Still running" if debate.status == "running" else debate.status.capitalize()
    said = sum(message.kind == "say" for message in debate.messages)
    made = f"{count(said, 'message')} and {count(len(debate.cards), 'card')}"
    spoke = sum(bool(persona.opening) for persona in debate.personas)
    models = count(debate.distinct_models, "distinct model")
    who = f"{spoke} of {len(debate.personas)} personas spoke, on {models}"
    return f"{state}, with {made}. {who}. {debate.ended_because or ''}".strip()


def _said(debate: Debate, message: Message) -> tuple[str, str]:
    if message.kind == "card":
        # The card itself stands above the channel.
        return "Card", message.content.partition("\n")[0]
    who = message.author or message.kind.capitalize()
    if message.kind == "say" and message.card_id:
        who += ", challenging a card"
    elif answered := next((one for one in debate.messages if one.id == message.reply_to), None):
        who += f", to {answered.author or 'a ' + answered.kind}"
    return who, message.content


def _room(room: Room, names: Mapping[str, str]) -> list[Block]:
    blocks: list[Block] = [
        Paragraph(", ".join(names.get(id, id) for id in room.personas), "Inside")
    ]
    if room.status != "finished":
        cause = [Paragraph(room.stalled_because)] if room.stalled_because else []
        blocks.append(Box(f"{room.status.capitalize()}: no card", [*cause], room.phase, "warning"))
    for phase in dict.fromkeys(line.phase for line in room.transcript):
        lines = [line for line in room.transcript if line.phase == phase]
        said = [(names.get(line.persona_id, line.persona_id), line.content) for line in lines]
        blocks += headed(phase.capitalize(), items(*said))
    return blocks
