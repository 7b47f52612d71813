from collections.abc import Sequence

from unswayed.catalog.resources import PersonaChoice
from unswayed.client.calls import PATIENT, given, route
from unswayed.client.results import Council
from unswayed.client.runs import AsyncRuns, Folder
from unswayed.councils.resources import Trial, Turn
from unswayed.text.kinds import TextKind


class AsyncCouncils(AsyncRuns):
    async def start_council(
        self,
        question: str,
        *,
        pack: str | None = None,
        personas: Sequence[PersonaChoice | dict[str, str]] | None = None,
        models: Sequence[str] | None = None,
        chair: str | None = None,
        strategy: str | None = None,
        files: Sequence[str] | None = None,
        follows: str | None = None,
        history: Sequence[Turn | dict[str, str]] | None = None,
        max_cost: float | None = None,
        text_kind: TextKind | None = None,
        project: str | None = None,
        repo: Folder | None = None,
        snapshot: str | None = None,
    ) -> Council:
        """Returns at once: `wait` for it, or `follow` it. `files` are ids that `upload` gave.

        `project`, a name or an id, shares it. With none, it is yours alone. Members can read
        the last commit of the git repository `repo`, or else a `snapshot` that is stored already.
        """
        if repo is not None:
            snapshot = (await self.upload_snapshot(repo)).id
        body = given(question=question, pack=pack, personas=personas, models=models, chair=chair)
        body |= given(strategy=strategy, files=files, follows=follows, history=history)
        body |= given(max_cost=max_cost, text_kind=text_kind, project=project, snapshot=snapshot)
        return await self._one(Council, "POST", "/api/councils", body)

    async def get_council(self, id: str) -> Council:
        return await self._one(Council, "GET", route("/api/councils/{}", id))

    async def list_councils(
        self, limit: int | None = None, *, search: str | None = None
    ) -> list[Council]:
        """The newest first."""
        return await self._many(Council, "/api/councils", limit, search=search)

    async def delete_council(self, id: str) -> None:
        await self._send("DELETE", route("/api/councils/{}", id))

    async def synthesise(self, id: str, strategy: str) -> Council:
        """Have the chair write again under a strategy, for one call. Returns at once."""
        path = route("/api/councils/{}/syntheses", id)
        return await self._one(Council, "POST", path, {"strategy": strategy})

    async def try_strategy(self, id: str, prompt_content: str) -> Trial:
        """For admins: this council's synthesis under a text that is not saved. Nothing is kept."""
        path, body = route("/api/councils/{}/trials", id), {"prompt_content": prompt_content}
        return await self._one(Trial, "POST", path, body, **PATIENT)
