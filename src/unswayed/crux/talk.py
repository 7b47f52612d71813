"""The conversation in a room: each line is written by one seat, which has read all before it."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

from pydantic import BaseModel

from unswayed.catalog.resources import Seat
from unswayed.crux import speech
from unswayed.crux.resources import Line, Phase
from unswayed.models.calls import Prompt
from unswayed.models.names import is_embedded
from unswayed.models.replies import Unusable
from unswayed.runs.run import Failed, Run
from unswayed.text.overlap import words
from unswayed.text.templates import render

Shape = TypeVar("Shape", bound=BaseModel)

MAX_TOKENS = 300
TEMPERATURE = 0.3
MAX_SENTENCES = 3


@dataclass(frozen=True)
class Setting:
    """`background` is what the room was given at entry. Nothing later reaches it."""

    path: str
    topic: str
    subject: str
    background: str
    seats: Sequence[Seat]
    # What each seat came in with. Quoted beside a task, it keeps a small model on its own side.
    views: Mapping[str, str]
    challenge: str | None = None
    seed: int = 0


class Audience(Protocol):
    """After a restart a room replays its saved calls, so a number may be heard twice."""

    async def typing(self, number: int, phase: Phase, seat: Seat) -> None: ...

    async def line(self, number: int, line: Line) -> None: ...


class Stalled(Exception):
    """The room cannot get to a card. The message says why."""


class CallFailed(Stalled):
    """A seat's model gave no reply. The room could go on from the same line."""


@dataclass
class Talk:
    run: Run
    setting: Setting
    audience: Audience | None
    phase: Phase = "entry"
    lines: list[Line] = field(default_factory=list)
    # What each seat's view rests on, once it has said.
    grounds: dict[str, str] = field(default_factory=dict)

    @property
    def is_embedded(self) -> bool:
        return any(is_embedded(seat.model) for seat in self.setting.seats)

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

        A small model copies what it has just read. So an `aside`, whose task quotes all that it
        needs, reaches the embedded model without the conversation.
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

        path = f"{self.setting.path}/{self.phase}/{number}"
        prompt = self._prompt(seat, task, values)
        if aside and is_embedded(seat.model):
            prompt = replace(prompt, messages=prompt.messages[-1:], temperature=0)
        answer = await self.run.ask(path, seat.model, prompt, shape, check=usable, tries=3)
        if answer.capped:
            raise Failed(answer.full_error)
        if answer.value is None:
            stall = Stalled if answer.unusable else CallFailed
            raise stall(f"{seat.name} could not answer. {answer.full_error}")
        return self._spoken(seat, answer.value)

    async def add(
        self, seat: Seat, content: str, *, about: str | None = None, confirms: bool | None = None
    ) -> None:
        line = Line(
            phase=self.phase, persona_id=seat.id, content=content, about=about, confirms=confirms
        )
        if self.audience:
            await self.audience.line(len(self.lines), line)
        self.lines.append(line)

    def _prompt(self, seat: Seat, task: str, values: dict[str, object]) -> Prompt:
        setting, lines = self.setting, self.lines
        names = {seat.id: seat.name for seat in setting.seats}
        others = " and ".join(name for id, name in names.items() if id != seat.id)
        values |= {"seat": seat, "others": others, "grounds": self.grounds}
        values["small"] = is_embedded(seat.model)
        return Prompt.of(
            shared=render("unswayed.crux", "room", setting=setting, names=names, lines=lines),
            task=render("unswayed.crux", task, setting=setting, **values),
            max_tokens=MAX_TOKENS,
            temperature=TEMPERATURE,
            seed=setting.seed + len(self.lines),
        )

    def _spoken(self, seat: Seat, answer: Shape) -> Shape:
        names = [other.name for other in self.setting.seats]
        texts = {
            name: speech.cut(speech.own_words(value, seat.name, names), MAX_SENTENCES)
            for name, value in _texts(answer).items()
        }
        return answer.model_copy(update=texts)


def _texts(answer: BaseModel) -> dict[str, str]:
    fields = type(answer).model_fields
    return {name: value for name, value in answer if fields[name].annotation is str}


def _is_blank(text: str, labels: set[str]) -> bool:
    """A small model may fill a field with the schema's own words, or leave the prompt's gap."""
    said = set(words(text))
    return (said <= labels and said not in ({"yes"}, {"no"})) or " …" in text
