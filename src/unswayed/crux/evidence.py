"""The documents and the repository that personas read, and the check on what they quote."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from anyio import to_thread
from pydantic import BaseModel

from unswayed.attachments.service import Attached
from unswayed.catalog.resources import Seat
from unswayed.models.calls import Prompt, estimate_tokens
from unswayed.models.profiles import Profile
from unswayed.prompts import fitting
from unswayed.prompts.builder import render
from unswayed.prompts.fences import Fenced
from unswayed.runs import quotes
from unswayed.runs.offering import with_tools
from unswayed.runs.resources import Citation
from unswayed.runs.results import CallResult
from unswayed.runs.run import Run
from unswayed.runs.tools import Tools
from unswayed.snapshots.files import Snapshot
from unswayed.text.showing import one_line

Shape = TypeVar("Shape", bound=BaseModel)

LONGEST_QUOTE = 600


class Quoting(BaseModel):
    path: str = ""
    quote: str = ""


@dataclass(frozen=True)
class Evidence:
    files: Sequence[Attached] = ()
    # By a seat's id: what only that seat reads.
    own: Mapping[str, Sequence[Attached]] = field(default_factory=dict)
    snapshot: Snapshot | None = None
    # A seat with no tools gets the repository's files that this names.
    topic: str = ""

    def shared(self, profile: Profile) -> list[Fenced]:
        """What a prompt starts with, the same for every seat on the model."""
        if not (self.files or self.snapshot):
            return []
        shown = None if profile.uses_tools else self._excerpts(profile)
        values = {"files": self.files, "has_repository": bool(self.snapshot), "excerpts": shown}
        return [render("crux/evidence", profile.size, **values)]

    def tokens(self, profile: Profile) -> int:
        """The most that it adds to a prompt."""
        own = (sum(estimate_tokens(file.text) for file in files) for files in self.own.values())
        return sum(map(estimate_tokens, self.shared(profile))) + max(own, default=0)

    def may_quote(self, profile: Profile, seat: Seat) -> bool:
        has_any = self.files or self.snapshot or self.own.get(seat.id)
        return bool(has_any) and profile.limits.quotes_passages

    async def ask(
        self,
        run: Run,
        path: str,
        profile: Profile,
        prompt: Prompt,
        shape: type[Shape],
        *,
        check: Callable[[Shape], object] | None = None,
        tries: int = 2,
    ) -> CallResult[Shape]:
        """With tools only if there is a repository, since a debate's calls are many."""

        async def ask(path: str, tools: Tools | None) -> CallResult[Shape]:
            model = profile.model
            return await run.ask(path, model, prompt, shape, check=check, tries=tries, tools=tools)

        return await (with_tools(run, profile, path, ask) if self.snapshot else ask(path, None))

    async def cited(self, seat: Seat, answer: CallResult[Shape]) -> Citation | None:
        """What the answer quotes, if anything, and whether it stands in what the seat may read."""
        said = answer.value
        if not (isinstance(said, Quoting) and said.quote.strip()):
            return None
        given = Citation(path=said.path.strip()[:1000] or None, quote=said.quote[:LONGEST_QUOTE])
        looked_up = [lookup.text for lookup in answer.looked_up]
        return await to_thread.run_sync(self._checked, seat, given, looked_up)

    def _checked(self, seat: Seat, given: Citation, looked_up: list[str]) -> Citation:
        documents = [*self.files, *self.own.get(seat.id, ())]
        for file in sorted(documents, key=lambda file: file.name != given.path):
            if quotes.is_in(given.quote or "", file.text):
                return Citation(path=file.name, quote=given.quote, quoted=True)
        return quotes.Sources(self.topic, False, self.snapshot, {}, looked_up).check(given)

    def _excerpts(self, profile: Profile) -> list[str]:
        if not self.snapshot:
            return []
        named = self.snapshot.named_in(self.topic)
        room = min(profile.limits.code_tokens, (profile.window or 10**9) // 4)
        each = room * fitting.CHARACTERS_A_TOKEN // (len(named) + 1)
        files = [self.snapshot.read_file(path, limit=each) for path in named]
        return [*files, self.snapshot.list_files(limit=each)]


def with_quote(content: str, citation: Citation | None) -> str:
    """A line as others read it, with what code found of its quote."""
    if not (citation and citation.quote):
        return content
    found = f"checked, in {citation.place or 'what was read'}" if citation.quoted else "NOT FOUND"
    return f"{content} [Quote, {found}: “{one_line(citation.quote, LONGEST_QUOTE)}”]"
