"""A debate as it is held, on stderr."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.text import Text

from unswayed.cli import printing
from unswayed.cli.terminal import count, err, plain, tell
from unswayed.client import Client
from unswayed.crux.resources import Card, TranscriptLine
from unswayed.debates.resources import Debate, Message
from unswayed.models.embedded import speed
from unswayed.models.names import is_embedded
from unswayed.reports.cards import card_box, with_source
from unswayed.store.resources import Event

_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red", "bright_cyan", "bright_magenta")
# Tokens that the embedded model reads and writes: for a message, a room and the conclusion.
_MESSAGE, _ROOM, _CONCLUSION = (260, 65), (3200, 700), (1000, 200)


def watch(client: Client, id: str, after: int = 0) -> Debate:
    view = _View(client.get_debate(id))
    if wait := _estimate(view.debate):
        tell(wait, "dim")
    typing: dict[str | None, str] = {}
    with err.status("Thinking…") as status:
        for event in client.follow(id, after):
            if event.name in ("debate.opened", "card.posted"):
                view.debate = client.get_debate(id)
            for part in view.render(event):
                err.print(part)
            if event.name == "persona.typing":
                typing[event.data["room_id"]] = view.name(event.data["persona_id"]).plain
            else:
                typing.pop(event.data.get("room_id"), None)
            status.update(plain(f"{', '.join(typing.values())} typing…" if typing else "…", "dim"))
    return client.get_debate(id)


def _estimate(debate: Debate) -> str | None:
    if debate.status != "running" or not any(is_embedded(p.model) for p in debate.personas):
        return None
    said = sum(message.persona_id is not None for message in debate.messages)
    rooms = sum(room.status == "running" for room in debate.rooms)
    rooms += max(0, debate.max_rooms - len(debate.rooms))
    messages = max(0, debate.max_messages - said) + len(debate.personas)
    seconds = messages * speed.estimate(*_MESSAGE) + rooms * speed.estimate(*_ROOM)
    seconds += speed.estimate(*_CONCLUSION)
    return (
        f"On the embedded model this takes up to about {count(round(seconds / 60) or 1, 'minute')}."
    )


class _View:
    def __init__(self, debate: Debate) -> None:
        self.debate = debate
        self._messages = {message.id: message for message in debate.messages}
        self._rooms = {room.id: number for number, room in enumerate(debate.rooms, 1)}
        self._phases: dict[str, str] = {}

    def name(self, persona_id: str) -> Text:
        place = [persona.id for persona in self.debate.personas].index(persona_id)
        return plain(self.debate.personas[place].name, f"bold {_COLOURS[place % len(_COLOURS)]}")

    def render(self, event: Event) -> Iterator[RenderableType]:
        data = event.data
        if event.name == "debate.opened":
            yield from self.openings()
        elif event.name == "message.posted":
            message = self._messages[data["id"]] = Message(**data)
            yield self.message(message)
        elif event.name == "room.opened":
            self._rooms[data["room_id"]] = data["number"]
            who = Text(" and ").join(map(self.name, data["personas"]))
            yield Text.assemble(f"» Room {data['number']}: ", who, plain(f" on: {data['topic']}"))
        elif event.name == "line.added":
            yield self._line(data["room_id"], TranscriptLine(**data))

    def openings(self) -> Iterator[Text]:
        if opened := [persona for persona in self.debate.personas if persona.opening]:
            yield Text("Opening positions, written in private", "dim")
            for persona in opened:
                yield Text.assemble(self.name(persona.id), plain(f": {persona.opening}", "dim"))
            yield Text()

    def message(self, message: Message) -> RenderableType:
        if message.kind == "card":
            return self.card(next(c for c in self.debate.cards if c.id == message.card_id))
        if message.kind == "notice":
            return plain(f"· {message.content}", "italic")
        persona, said = message.persona_id, with_source(message.content, message.citation)
        author = self.name(persona) if persona else plain(message.author or "", "bold")
        if not (parent := self._messages.get(message.reply_to or "")):
            return Text.assemble(author, plain(f": {said}"))
        verb = "challenges" if message.card_id else "to"
        to = plain(f" {verb} {parent.author or 'the card'}", "dim")
        return _indented(Text.assemble("↳ ", author, to, plain(f": {said}")), 2)

    def card(self, card: Card) -> Panel:
        names = {persona.id: persona.name for persona in self.debate.personas}
        return Panel(
            printing.drawn(card_box(card, names)),
            title="Crux",
            subtitle=plain(f'unswayed challenge {card.id} "…"', "dim"),
            title_align="left",
            subtitle_align="right",
            width=min(err.width, printing.WIDEST),
        )

    def _line(self, room_id: str, line: TranscriptLine) -> RenderableType:
        is_new = self._phases.get(room_id) != line.phase
        self._phases[room_id] = line.phase
        place = f"room {self._rooms[room_id]}{f', {line.phase}' if is_new else ''} │ "
        mark = {True: " ✓", False: " ✗", None: ""}[line.confirms]
        said = plain(f"{mark}: {with_source(line.content, line.citation)}", "dim")
        return _indented(Text.assemble((place, "dim"), self.name(line.persona_id), said), 4)


def _indented(text: Text, by: int) -> Padding:
    return Padding(text, (0, 0, 0, by), expand=False)
