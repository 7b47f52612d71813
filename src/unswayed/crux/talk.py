"""The conversation in a room: each line is written by one seat, which has read all before it."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from pydantic import BaseModel

from unswayed.catalog.resources import Seat
from unswayed.crux import speech
from unswayed.crux.resources import Phase, TranscriptLine
from unswayed.models.calls import Prompt
from unswayed.models.profiles import Limits, Profile
from unswayed.models.replies import Unusable
from unswayed.prompts.builder import build, render
from unswayed.prompts.fences import Fenced
from unswayed.runs.run import Failed, Run
from unswayed.text.overlap import words

Shape = TypeVar("Shape", bound=BaseModel)

_GAP = re.compile(r" …(?:[,.?]|$)")


@dataclass(frozen=True)
class Setting:
    """`background` is what the room was given at entry, as a model reads it."""

    path: str
    topic: str
    subject: str
    background: Callable[[Profile], Fenced]
    seats: Sequence[Seat]
    # What each seat came in with. Quoted beside a task, it keeps a small model on its own side.
    views: Mapping[str, str]
    challenge: str | None = None
    seed: int = 0

    def path_of(self, line: int) -> str:
        return f"{self.path}/line/{line}"


class Audience(Protocol):
    """After a restart a room replays its saved calls, so a number may be heard twice."""

    async def typing(self, number: int, phase: Phase, seat: Seat) -> None: ...

    async def line(self, number: int, line: TranscriptLine) -> None: ...


class Stalled(Exception):
    """The room cannot get to a card. The message says why."""


class CallFailed(Stalled):
    """A seat's model gave no reply. The room could go on from the same line."""


@dataclass
class Talk:
    run: Run
    setting: Setting
    audience: Audience | None
    profiles: Mapping[str, Profile]
    phase: Phase = "entry"
    lines: list[TranscriptLine] = field(default_factory=list)
    # What each seat's view rests on, once it has said.
    grounds: dict[str, str] = field(default_factory=dict)

    def limits(self, seat: Seat) -> Limits:
        return self.profiles[seat.id].limits

    def ring(self) -> list[tuple[Seat, Seat]]:
        """Each seat, with the next one."""
        seats = list(self.setting.seats)
        return list(zip(seats, seats[1:] + seats[:1], strict=True))

    async def ask(
        self,
        seat: Seat,
        task: str,
        shape: type[Shape],
        check: Callable[[Shape], None] | None = None,
        /,
        *,
        aside: bool = False,
        **values: object,
    ) -> Shape:
        """The seat's answer to the prompt named `task`.

        An `aside` reaches a model that cannot follow a room without the conversation, so its
        overlay quotes all that it needs.
        """
        number = len(self.lines)
        if self.audience:
            await self.audience.typing(number, self.phase, seat)

        labels = set(words(json.dumps(shape.model_json_schema())))

        def usable(answer: Shape) -> None:
            spoken = self._spoken(seat, answer)
            for name, text in _texts(spoken).items():
                if _is_blank(text, labels):
                    raise Unusable(f"Write {name} as a sentence of your own, as {seat.name}.")
            if check:
                check(spoken)

        path, prompt = self.setting.path_of(number), self._prompt(seat, task, aside, values)
        answer = await self.run.ask(path, seat.model, prompt, shape, check=usable, tries=3)
        if answer.capped:
            raise Failed(answer.full_error)
        if answer.value is None:
            stall = Stalled if answer.unusable or answer.too_large else CallFailed
            raise stall(f"{seat.name} could not answer. {answer.full_error}")
        return self._spoken(seat, answer.value)

    async def add(
        self, seat: Seat, content: str, *, about: str | None = None, confirms: bool | None = None
    ) -> None:
        line = TranscriptLine(
            phase=self.phase, persona_id=seat.id, content=content, about=about, confirms=confirms
        )
        if self.audience:
            await self.audience.line(len(self.lines), line)
        self.lines.append(line)

    def _prompt(self, seat: Seat, task: str, aside: bool, values: dict[str, object]) -> Prompt:
        setting, profile = self.setting, self.profiles[seat.id]
        names = {seat.id: seat.name for seat in setting.seats}
        shared = []
        if profile.limits.follows_a_room or not aside:
            room = render("crux/room", profile.size, setting=setting, names=names, lines=self.lines)
            shared = [setting.background(profile), room]
        return build(
            profile,
            f"crux/{task}",
            shared=shared,
            seed=setting.seed + len(self.lines),
            setting=setting,
            seat=seat,
            others=" and ".join(name for id, name in names.items() if id != seat.id),
            grounds=self.grounds,
            **values,
        )

    def _spoken(self, seat: Seat, answer: Shape) -> Shape:
        names = [other.name for other in self.setting.seats]
        most = self.limits(seat).sentences_in_a_line
        texts = {
            name: speech.cut(speech.own_words(value, seat.name, names), most)
            for name, value in _texts(answer).items()
        }
        return answer.model_copy(update=texts)


def _texts(answer: BaseModel) -> dict[str, str]:
    fields = type(answer).model_fields
    return {name: value for name, value in answer if fields[name].annotation is str}


def _is_blank(text: str, labels: set[str]) -> bool:
    """A small model may fill a field with the schema's own words, or leave the prompt's gap."""
    said = set(words(text))
    return (said <= labels and said not in ({"yes"}, {"no"})) or bool(_GAP.search(text))
