"""The conversation in a room: each line is written by one seat, which has read all before it.

A room is a list of steps. A capable seat takes those that fall to it in a row in one call.
"""

import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar, Protocol

from pydantic import BaseModel, create_model

from unswayed.catalog.resources import Seat
from unswayed.crux import speech
from unswayed.crux.evidence import Evidence, Quoting, with_quote
from unswayed.crux.resources import DisagreementType, Phase, Side, TranscriptLine
from unswayed.models.calls import Prompt
from unswayed.models.profiles import Limits, Profile
from unswayed.models.replies import Unusable
from unswayed.prompts.builder import build, render
from unswayed.prompts.fences import Fenced
from unswayed.runs.resources import Citation
from unswayed.runs.run import Failed, Run
from unswayed.text.overlap import words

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
    # The seats whose card is challenged.
    challenged: Sequence[str] = ()
    evidence: Evidence = field(default_factory=Evidence)
    # What each seat said in its earlier rooms.
    memories: Mapping[str, Sequence[str]] = field(default_factory=dict)
    seed: int = 0

    def path_of(self, line: int) -> str:
        return f"{self.path}/from-line/{line}"


class Audience(Protocol):
    """After a restart a room replays its saved calls, so a number may be heard twice."""

    async def typing(self, number: int, phase: Phase, seat: Seat) -> None: ...

    async def line(self, number: int, line: TranscriptLine) -> None: ...


class Stalled(Exception):
    """The room cannot get to a card. The message says why."""


class CallFailed(Stalled):
    """A seat's model gave no reply. The room could go on from the same line."""


@dataclass
class Notes:
    """What the room has settled so far. Each mapping is by a seat's id."""

    question: str = ""
    answers: dict[str, str] = field(default_factory=dict)
    grounds: dict[str, str] = field(default_factory=dict)
    kind: DisagreementType | None = None
    diagnosis: str = ""
    sides: dict[str, Side] = field(default_factory=dict)
    test: str | None = None
    test_accepted_by: set[str] = field(default_factory=set)
    is_test_amended: bool = False
    what_changed: str | None = None


@dataclass(frozen=True)
class Step:
    """One thing that a seat is asked for. `task` names its prompt."""

    seat: Seat

    task: ClassVar[str]
    phase: ClassVar[Phase]
    # It may quote a document.
    cites: ClassVar[bool] = False

    @property
    def ends_call(self) -> bool:
        """Whether another step may have to come between this one and the next."""
        return False

    @property
    def is_aside(self) -> bool:
        """A seat that cannot follow a room gets only the overlay, which quotes what it needs."""
        return True

    def shape(self, talk: "Talk") -> type[BaseModel]:
        raise NotImplementedError

    def is_due(self, talk: "Talk") -> bool:
        return True

    def check(self, talk: "Talk", answer: Any) -> None:
        """Raises `Unusable` to ask again."""

    def refuses(self, answer: Any) -> bool:
        """If so, the later steps of its call do not count."""
        return False

    async def take(self, talk: "Talk", answer: Any) -> Sequence["Step"]:
        """Adds its line, and gives the steps that must come before the rest."""
        raise NotImplementedError


@dataclass
class Talk:
    run: Run
    setting: Setting
    audience: Audience | None
    profiles: Mapping[str, Profile]
    phase: Phase = "entry"
    lines: list[TranscriptLine] = field(default_factory=list)
    notes: Notes = field(default_factory=Notes)
    # What the latest call quotes.
    citation: Citation | None = None

    def limits(self, seat: Seat) -> Limits:
        return self.profiles[seat.id].limits

    async def follow(self, steps: Iterable[Step]) -> None:
        agenda = deque(steps)
        while agenda:
            if not agenda[0].is_due(self):
                agenda.popleft()
                continue
            for answer in await self._ask(self._one_call(agenda)):
                step = agenda.popleft()
                self.phase = step.phase
                agenda.extendleft(reversed(await step.take(self, answer)))

    async def add(
        self, step: Step, content: str, *, about: str | None = None, confirms: bool | None = None
    ) -> None:
        line = TranscriptLine(
            phase=step.phase,
            persona_id=step.seat.id,
            content=content,
            about=about,
            confirms=confirms,
            citation=self.citation if step.cites else None,
        )
        if self.audience:
            await self.audience.line(len(self.lines), line)
        self.lines.append(line)

    def _one_call(self, agenda: deque[Step]) -> list[Step]:
        first, *rest = agenda
        steps = [first]
        for step in rest if self.limits(first.seat).follows_a_room else ():
            if steps[-1].ends_call or step.seat != first.seat or not step.is_due(self):
                break
            steps.append(step)
        return steps

    async def _ask(self, steps: Sequence[Step]) -> list[BaseModel]:
        seat, number, evidence = steps[0].seat, len(self.lines), self.setting.evidence
        profile, self.phase = self.profiles[seat.id], steps[0].phase
        if self.audience:
            await self.audience.typing(number, self.phase, seat)
        quotes = evidence.may_quote(profile, seat) and any(step.cites for step in steps)
        shape = _joined(*[Quoting] * quotes, *(step.shape(self) for step in steps))
        answer = await evidence.ask(
            self.run,
            self.setting.path_of(number),
            profile,
            self._prompt(steps, quotes),
            shape,
            check=lambda whole: self._answers(steps, whole),
            tries=3,
        )
        if answer.capped:
            raise Failed(answer.full_error)
        if answer.value is None:
            stall = Stalled if answer.unusable or answer.too_large else CallFailed
            raise stall(f"{seat.name} could not answer. {answer.full_error}")
        self.citation = await evidence.cited(seat, answer)
        return self._answers(steps, answer.value)

    def _answers(self, steps: Sequence[Step], whole: BaseModel) -> list[BaseModel]:
        """Each step's part, in the seat's own words, up to one that refuses."""
        answers = []
        for step in steps:
            shape = step.shape(self)
            labels = set(words(json.dumps(shape.model_json_schema())))
            answer = self._spoken(step.seat, shape.model_validate(whole.model_dump()))
            for name, text in _texts(answer).items():
                if _is_blank(text, labels):
                    raise Unusable(f"Write {name} as a sentence of your own, as {step.seat.name}.")
            step.check(self, answer)
            answers.append(answer)
            if step.refuses(answer):
                break
        return answers

    def _prompt(self, steps: Sequence[Step], quotes: bool) -> Prompt:
        setting, seat = self.setting, steps[0].seat
        profile, names = self.profiles[seat.id], {seat.id: seat.name for seat in setting.seats}
        follows, shared = profile.limits.follows_a_room, []
        if follows or not steps[0].is_aside:
            said = [
                (names[one.persona_id], with_quote(one.content, one.citation)) for one in self.lines
            ]
            room = render("crux/room", profile.size, setting=setting, names=names, lines=said)
            shared = [*setting.evidence.shared(profile), setting.background(profile), room]
        values = {
            "setting": setting,
            "seat": seat,
            "others": " and ".join(name for id, name in names.items() if id != seat.id),
            "notes": self.notes,
            "documents": setting.evidence.own.get(seat.id, ()),
            "memories": setting.memories.get(seat.id, ()),
        }
        seed = setting.seed + len(self.lines)
        if not follows:
            task = f"crux/{steps[0].task}"
            return build(profile, task, shared=shared, seed=seed, step=steps[0], **values)
        tasks = [
            render(f"crux/{step.task}", step=step, is_first=step is steps[0], **values)
            for step in steps
        ]
        return build(
            profile, "crux/turn", shared=shared, seed=seed, tasks=tasks, quotes=quotes, **values
        )

    def _spoken(self, seat: Seat, answer: BaseModel) -> BaseModel:
        names = [other.name for other in self.setting.seats]
        most = self.limits(seat).sentences_in_a_line
        texts = {
            name: speech.cut(speech.own_words(value, seat.name, names), most)
            for name, value in _texts(answer).items()
        }
        return answer.model_copy(update=texts)


@lru_cache(256)
def _joined(*shapes: type[BaseModel]) -> type[BaseModel]:
    """One shape with the fields of all, in their order."""
    return shapes[0] if len(shapes) == 1 else create_model("Lines", __base__=shapes[::-1])


def _texts(answer: BaseModel) -> dict[str, str]:
    fields = type(answer).model_fields
    return {name: value for name, value in answer if fields[name].annotation is str}


def _is_blank(text: str, labels: set[str]) -> bool:
    """A small model may fill a field with the schema's own words, or leave the prompt's gap."""
    said = set(words(text))
    return (said <= labels and said not in ({"yes"}, {"no"})) or bool(_GAP.search(text))
