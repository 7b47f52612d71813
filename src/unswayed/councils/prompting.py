"""What each of a council's models reads, fitted to its window."""

import asyncio
import math
import re
from collections.abc import Mapping, Sequence
from functools import partial

from unswayed.attachments.service import Attached
from unswayed.catalog.resources import Seat
from unswayed.councils import blinding, tally, thread
from unswayed.councils.state import Ballot, State
from unswayed.models.calls import Prompt, estimate_tokens
from unswayed.models.profiles import Profile
from unswayed.prompts import builder, fitting
from unswayed.prompts.fences import Fenced
from unswayed.snapshots.files import Snapshot
from unswayed.text import unread

# The ballots and the synthesis take about as much room as this many answers.
_ANSWERS_AFTERWARDS = 3
_WORDS_A_TOKEN = 0.6


class Prompts:
    """Builds a council's prompts. Raises `TooLarge` if its question and files do not fit.

    All begin with the same text, fitted to the smallest window. So every model judges from the
    same material, and a cache reads it once.
    """

    def __init__(
        self,
        state: State,
        files: list[Attached],
        profiles: Mapping[str, Profile],
        snapshot: Snapshot | None = None,
    ) -> None:
        self._state, self._profiles, self._snapshot = state, profiles, snapshot
        texts = [("the question", state.question), *((file.name, file.text) for file in files)]
        self._notices = [*state.notices, *unread.notices(texts)]
        self._subject = "\n".join([*(text for _, text in texts), *thread.spoken(state.thread)])
        self._start = [
            builder.render("councils/preamble"),
            *(builder.render("councils/attachment", file=file) for file in files),
        ]
        self._most_words: int | None = None
        # In tokens: for one answer, and for all of them.
        self._share = self._room = math.inf
        self._shared = self._with_turns(len(state.thread))
        if known := [profile for profile in profiles.values() if profile.window]:
            self._fit_thread(min(known, key=lambda profile: profile.window or 0))

    @property
    def notices(self) -> list[str]:
        """What the prompts so far have left out."""
        return list(dict.fromkeys(self._notices))

    def answer(self, seat: Seat) -> Prompt:
        return self._answer(self._profiles[seat.model], seat, self._shared)

    async def with_repository(self, model: str, prompt: Prompt, *, has_tools: bool) -> Prompt:
        """A model with no tools gets a list of files and those that the question names."""
        if not (snapshot := self._snapshot):
            return prompt
        if has_tools:
            return prompt.sharing(builder.render("councils/repository", shown=None))
        profile = self._profiles[model]
        named = await asyncio.to_thread(snapshot.named_in, self._state.question)
        self.note(
            f"{model} takes no tools, so it could not search the repository. It was given "
            "the names of its files, and the files that the question names, as far as they fit."
        )

        def prompt_with(characters: int) -> Prompt:
            if not characters:
                return prompt
            each = characters // (len(named) + 1)
            shown = [snapshot.read_file(path, limit=each) for path in named]
            shown.append(snapshot.list_files(limit=characters - sum(map(len, shown))))
            return prompt.sharing(builder.render("councils/repository", shown=shown))

        amounts = range(0, profile.limits.code_tokens * fitting.CHARACTERS_A_TOKEN, 500)
        reserve = profile.limits.answer_tokens
        return await asyncio.to_thread(
            lambda: prompt_with(fitting.most_that_fits(profile, amounts, prompt_with, reserve))
        )

    def overlong(self) -> list[Seat]:
        """If the answers cannot all be read whole, those who wrote past their share."""
        said = self._state.said
        sizes = {member: estimate_tokens(said[member]) * fitting.MARGIN for member in said}
        if len(sizes) < 2 or sum(sizes.values()) <= self._room:
            return []
        return [self._state.seat(member) for member in sizes if sizes[member] > self._share]

    def shorter_answer(self, seat: Seat) -> Prompt:
        words = int(self._share * _WORDS_A_TOKEN)
        return self.answer(seat).adding(f"Your last try was too long. Use at most {words} words.")

    def note(self, notice: str) -> None:
        self._notices.append(notice)

    def ranking(self, seat: Seat, labels: dict[str, str]) -> Prompt:
        answers = self._unsigned_answers()
        return builder.build(
            self._profiles[seat.model],
            "councils/rank",
            shared=self._shared,
            answers={label: answers[member] for label, member in labels.items()},
            own=answers[seat.id],
            brief=self._unsigned(seat.brief, seat.id),
        )

    def synthesis(self, chair: str) -> Prompt:
        state, answers = self._state, self._unsigned_answers()
        labels = blinding.chairs_labels(state.said, state.id)
        label_of = {member: label for label, member in labels.items()}

        def retold(text: str, ballot: Ballot) -> str:
            """Each ranker had labels of its own, so the chair reads them as the chair's."""
            known = {label: label_of[member] for label, member in ballot.labels.items()}
            text = re.sub(r"\bAnswer [A-Z]\b", lambda label: known.get(label[0], label[0]), text)
            return self._unsigned(text, ballot.member)

        places = tally.standing(state.said, state.orders)
        profile = self._profiles[chair]
        build = partial(
            builder.build,
            profile,
            "councils/synthesise",
            shared=self._shared,
            answers={label: answers[member] for label, member in labels.items()},
            standing=[(label_of[place.member], place.score) for place in places],
            dissents={label_of[b.member]: retold(b.dissent, b) for b in state.ballots if b.dissent},
            strategy=state.next_strategy.strategy_text,
            opening=" ".join(state.question.split())[:200],
        )
        reviews = {label_of[b.member]: retold(b.reasons, b) for b in state.ballots if b.reasons}
        whole, bare = build(reviews=reviews), build(reviews={})
        window = profile.window
        if window and whole != bare and fitting.needs(whole, profile.limits.answer_tokens) > window:
            self.note(f"{chair} holds {window:,} tokens, too few to read the rankers' reasons too.")
            return bare
        return whole

    def _fit_thread(self, smallest: Profile) -> None:
        """Drops the oldest turns until the answers have room, and tells the members how much."""
        state, window = self._state, smallest.window or 0
        shares = len(state.seats) + _ANSWERS_AFTERWARDS
        wanted = shares * smallest.limits.answer_tokens
        seat = max(state.seats, key=lambda seat: len(seat.brief))

        def prompt_with(turns: int) -> Prompt:
            return self._answer(smallest, seat, self._with_turns(turns))

        amounts = range(len(state.thread) + 1)
        reserve = min(wanted, window // 2)
        fitting.must_fit(smallest, prompt_with(0), reserve)
        turns = fitting.most_that_fits(smallest, amounts, prompt_with, reserve)
        self._shared = self._with_turns(turns)
        free = window - fitting.needs(prompt_with(turns), 0)
        self._share = free / shares
        self._room = free - _ANSWERS_AFTERWARDS * min(free, wanted) / shares
        if free < wanted:
            self._most_words = int(self._share * _WORDS_A_TOKEN)
        if dropped := len(state.thread) - len(thread.newest(state.thread, turns)):
            self.note(
                f"The oldest {dropped:,} of the {len(state.thread):,} earlier turns were left out, "
                f"since {smallest.model} holds {window:,} tokens."
            )

    def _with_turns(self, count: int) -> list[Fenced]:
        turns = thread.newest(self._state.thread, count)
        is_whole = len(turns) == len(self._state.thread)
        return [
            *self._start,
            builder.render("councils/thread", turns=turns, is_whole=is_whole),
            builder.render("councils/question", question=self._state.question),
        ]

    def _answer(self, profile: Profile, seat: Seat, shared: Sequence[Fenced]) -> Prompt:
        words = self._most_words
        return builder.build(profile, "councils/answer", shared=shared, seat=seat, words=words)

    def _unsigned_answers(self) -> dict[str, str]:
        return {member: self._unsigned(text, member) for member, text in self._state.said.items()}

    def _unsigned(self, text: str, member: str) -> str:
        return blinding.unsigned(text, self._state.seat(member), self._subject)
