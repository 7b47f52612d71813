"""What seats read of a proposal. No prompt holds anything of a round that was not revealed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from unswayed.attachments.service import Attached
from unswayed.models.calls import Prompt
from unswayed.models.profiles import Profile
from unswayed.prompts import fitting
from unswayed.prompts.builder import render
from unswayed.prompts.fences import Fenced
from unswayed.proposals import excerpts, parts
from unswayed.proposals.briefing import briefing, outcome
from unswayed.proposals.excerpts import Excerpt
from unswayed.proposals.resources import Precedent
from unswayed.proposals.state import State
from unswayed.runs.quotes import Sources
from unswayed.snapshots.files import Snapshot
from unswayed.text import diffs
from unswayed.text.diffs import Row
from unswayed.text.kinds import readable

MOST_PARTS = 20


@dataclass(frozen=True)
class Reading:
    """The text for one call: all of it, or one part of a change."""

    rows: Sequence[Row]
    code: Sequence[Excerpt] = field(default=())
    part: int = 1
    of: int = 1

    @property
    def text(self) -> str:
        return "\n".join(row.numbered for row in self.rows)


@dataclass(frozen=True)
class Material:
    state: State
    files: Sequence[Attached] = ()
    rules: Sequence[Attached] = ()
    snapshot: Snapshot | None = None
    precedents: Sequence[Precedent] = ()

    @property
    def is_diff(self) -> bool:
        return self.state.round.text_kind == "diff"

    @cached_property
    def text(self) -> str:
        return readable(self.state.round.description, self.state.round.text_kind)

    @cached_property
    def whole(self) -> Reading:
        skipped = {file.path for file in self.state.round.skipped}
        rows = diffs.rows(self.text) if self.is_diff else [Row(self.text)]
        return Reading([row for row in rows if row.path not in skipped])

    def sources(self, looked_up: Sequence[str] = ()) -> Sources:
        files = {file.name: file.text for file in (*self.files, *self.rules)}
        earlier = [f"{one.why}\n{one.dissent or ''}" for one in self.precedents]
        return Sources(self.text, self.is_diff, self.snapshot, files, [*looked_up, *earlier])

    def readings(
        self, profile: Profile, prompt_with: Callable[[Reading], Prompt], *, has_tools: bool
    ) -> list[Reading]:
        """One, or as many as the window calls for. What cannot be cut is left to be refused."""
        if not self.is_diff:
            return [self.whole]
        rows, most_code = self.whole.rows, profile.limits.code_tokens
        room = parts.size(rows) + most_code
        if window := profile.window:
            bare = prompt_with(Reading([], part=1, of=2))
            reserve = (
                max(min(bare.max_tokens, window // 4), fitting.REPLY) + has_tools * window // 4
            )
            room = int((window - fitting.needs(bare, reserve)) / fitting.MARGIN)
        cut = [list(rows)] if parts.size(rows) <= room else parts.split(rows, room * 3 // 4)
        # Nobody can choose among options from a part.
        if len(cut) > (1 if self.state.options else MOST_PARTS):
            return [self.whole]
        found = [Reading(part, (), number, len(cut)) for number, part in enumerate(cut, 1)]
        if not (snapshot := self.snapshot):
            return found
        return [
            replace(
                one,
                code=excerpts.beside(
                    one.rows,
                    snapshot,
                    min(room - parts.size(one.rows), most_code),
                    whole=not has_tools,
                ),
            )
            for one in found
        ]

    def render(
        self, template: str, profile: Profile, reading: Reading | None = None, **values: object
    ) -> Fenced:
        """A template that includes `proposals/proposal`."""
        reading = reading or self.whole
        return render(
            f"proposals/{template}",
            profile.size,
            title=self.state.title,
            text=reading.text,
            reading=reading,
            is_diff=self.is_diff,
            files=self.files,
            rules=self.rules,
            skipped=self.state.round.skipped,
            **values,
        )

    def shared(self, profile: Profile, reading: Reading | None = None) -> list[Fenced]:
        """The same for every seat, and the first for every round, so a cache reads each once."""
        state, shared = self.state, [self.render("proposal", profile, reading)]
        if sent := [one for one in self.precedents if profile.model not in one.withheld_from]:
            told = {"precedents": sent, "supersedes": state.supersedes}
            shared.append(render("proposals/precedents", profile.size, **told))
        raised_here = {one.id for round in state.revealed_rounds for one in round.findings}
        if earlier := [one for one in state.round.carried if one.id not in raised_here]:
            listed = [(one, outcome(one)) for one in earlier]
            shared.append(render("proposals/earlier", profile.size, findings=listed))
        if arguments := briefing(state):
            shared.append(render("proposals/arguments", profile.size, briefing=arguments))
        return shared
