"""The conversation in a room: each line is written by one seat, which has read all before it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from pydantic import BaseModel

from unswayed.catalog.resources import Seat
from unswayed.crux import speech
from unswayed.crux.resources import Line, Phase
from unswayed.models.calls import Prompt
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


@dataclass
class Talk:
    run: Run
    setting: Setting
    audience: Audience | None
    phase: Phase = "entry"
    lines: list[Line] = field(default_factory=list)
    # What each seat's view rests on, once it has said.
    grounds: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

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
        **values: object,
    ) -> Shape:
        """The seat's answer to the prompt named `task`, each of its texts in its own words."""
        number = len(self.lines)
        if self.audience:
            await self.audience.typing(number, self.phase, seat)

        def usable(answer: Shape) -> None:
            spoken = self._spoken(seat, answer)
            if blank := [
                name for name, value in spoken if isinstance(value, str) and _is_blank(value)
            ]:
                raise Unusable(f"Write {blank[0]} yourself, as {seat.name}.")
            if check:
                check(spoken)

        path = f"{self.setting.path}/{self.phase}/{number}"
        prompt = self._prompt(seat, task, values)
        answer = await self.run.ask(path, seat.model, prompt, shape, check=usable, tries=3)
        if answer.capped:
            raise Failed(answer.full_error)
        if answer.value is None:
            raise Stalled(f"{seat.name} could not answer. {answer.full_error}")
        if answer.notice:
            self.notices.append(answer.notice)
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
        setting = self.setting
        names = {seat.id: seat.name for seat in setting.seats}
        others = " and ".join(name for id, name in names.items() if id != seat.id)
        values |= {"seat": seat, "others": others, "grounds": self.grounds}
        return Prompt(
            shared=render("unswayed.crux", "room", setting=setting, names=names, lines=self.lines),
            task=render("unswayed.crux", task, setting=setting, **values),
            max_tokens=MAX_TOKENS,
            temperature=TEMPERATURE,
            seed=setting.seed + len(self.lines),
        )

    def _spoken(self, seat: Seat, answer: Shape) -> Shape:
        names = [other.name for other in self.setting.seats]
        texts = {
            name: speech.cut(speech.own_words(value, seat.name, names), MAX_SENTENCES)
            for name, value in answer
            if type(answer).model_fields[name].annotation is str
        }
        return answer.model_copy(update=texts)


def _is_blank(text: str) -> bool:
    """Without words, or with a gap of the prompt's own pattern left in it."""
    return not words(text) or " …" in text
