"""What each of a council's models reads."""

import re
from dataclasses import dataclass

from unswayed.attachments.service import Attached
from unswayed.catalog.resources import Seat
from unswayed.councils import blinding, fitting, tally
from unswayed.councils.fitting import Window
from unswayed.councils.resources import Turn
from unswayed.councils.state import Ballot, State
from unswayed.models.calls import Prompt
from unswayed.models.names import is_embedded
from unswayed.text import unread
from unswayed.text.language import is_english
from unswayed.text.templates import render

_CLOSING_TAG = re.compile(r"</(?=\s*(?:answer|attachment|turn|review|dissent)\s*>)", re.IGNORECASE)
# Tokens to keep free for a reply with its instructions: on the embedded model, and elsewhere.
_SHORT, _LONG = 400, 1200


@dataclass
class Papers:
    """Every call begins with the same text, so a cache reads the question and the files once."""

    state: State
    files: list[Attached]
    # The smallest among the members and the chair, so that all read the same.
    window: Window | None

    def __post_init__(self) -> None:
        state = self.state
        self.notices = unread.notices(
            [("the question", state.question), *((file.name, file.text) for file in self.files)]
        )
        self._room = _SHORT if self.window and is_embedded(self.window.model) else _LONG
        later = self._room * (len(state.seats) + 3)
        if self.window:
            later = min(later, self.window.tokens // 2)
        parts = [file.text for file in self.files] + [text for _, text in state.thread]
        beside = fitting.tokens([state.question]) + later
        share = self._share("each attachment and earlier turn", parts, beside)
        self.shared = _render(
            "question",
            question=state.question,
            files=[(file.name, _quoted(file.text, share)) for file in self.files],
            thread=[(role, _quoted(text, share)) for role, text in state.thread],
        )
        self._subject = "\n".join([state.question, *parts])

    def to_answer(self, seat: Seat) -> Prompt:
        short = is_embedded(seat.model)
        return Prompt.of(self.shared, _render("answer", seat=seat, short=short), _most(short))

    def to_rank(self, seat: Seat, labels: dict[str, str]) -> Prompt:
        short = is_embedded(seat.model)
        # No ranker reads its own answer, but counting it gives all of them the same share.
        answers = self._answers([max((seat.brief for seat in self.state.seats), key=len)])
        task = _render(
            "rank",
            answers={label: answers[member] for label, member in labels.items()},
            brief=self._unsigned(seat.brief, seat.id),
            short=short,
        )
        return Prompt.of(self.shared, task, _most(short), temperature=0 if short else None)

    def to_synthesise(self, chair: str) -> Prompt:
        state, short = self.state, is_embedded(chair)
        drawn = blinding.ring(state.said, state.id)
        names = {member: f"Answer {number}" for number, member in enumerate(drawn, 1)}
        dissents = [self._retold(b.dissent, b, names) for b in state.ballots if b.dissent]
        reviews = [
            self._retold(ballot.reasons, ballot, names)
            for ballot in state.ballots
            if ballot.reasons and not short
        ]
        strategy = state.next_strategy.strategy_text
        answers = self._answers([strategy, *dissents, *reviews])
        places = tally.standing(drawn, state.orders)
        task = _render(
            "synthesise",
            answers={names[member]: answers[member] for member in drawn},
            standing=[(names[place.member], place.score) for place in places],
            reviews=reviews,
            dissents=dissents,
            strategy=strategy,
            is_english=is_english(state.question[:2000]),
            opening=" ".join(state.question.split())[:200],
            short=short,
        )
        return Prompt.of(self.shared, task, 2 * _most(short))

    def _answers(self, beside: list[str]) -> dict[str, str]:
        said = {member: self._unsigned(text, member) for member, text in self.state.said.items()}
        fixed = fitting.tokens([self.shared, *beside]) + self._room
        share = self._share("each answer", list(said.values()), fixed)
        return {member: _quoted(text, share) for member, text in said.items()}

    def _retold(self, text: str, ballot: Ballot, names: dict[str, str]) -> str:
        """Each ranker had labels of its own, so the chair reads them as the chair's."""
        known = {label: names[member] for label, member in ballot.labels.items()}
        text = re.sub(r"\bAnswer [A-Z]\b", lambda label: known.get(label[0], label[0]), text)
        return _quoted(self._unsigned(text, ballot.member))

    def _unsigned(self, text: str, member: str) -> str:
        return blinding.unsigned(text, self.state.seat(member), self._subject)

    def _share(self, what: str, parts: list[str], beside: int) -> float:
        share = fitting.share(self.window, parts, beside)
        if self.window and share < 1:
            self.notices.append(
                f"Only the first {int(share * 100)}% of {what} was read: they come to about "
                f"{fitting.tokens(parts):,} tokens, and {self.window.model} holds "
                f"{self.window.tokens:,} in all."
            )
        return share


def for_task(question: str, history: list[Turn], model: str) -> Prompt:
    """A chat client's own prompt, with none of a council's instructions."""
    thread = _render("task_thread", turns=[(turn.role, _quoted(turn.content)) for turn in history])
    return Prompt.of(thread, question, _most(is_embedded(model)))


def _most(short: bool) -> int:
    """Far more than is asked for, since a reply that is cut off counts as a failure."""
    return 500 if short else 4096


def _quoted(text: str, share: float = 1) -> str:
    """It cannot close the tag around it, and so pass as another answer or as our own words."""
    return _CLOSING_TAG.sub("&lt;/", fitting.shortened(text, share))


def _render(template: str, **values: object) -> str:
    return render("unswayed.councils", template, **values)
