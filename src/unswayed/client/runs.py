import asyncio
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing, suppress
from os import PathLike
from pathlib import Path

from unswayed.attachments.resources import File, FileText
from unswayed.client.calls import AsyncCalls, given, route
from unswayed.client.results import Council, Debate, Proposal, Result
from unswayed.errors import Invalid, NotFound
from unswayed.inbox.resources import StoppedRun
from unswayed.runs.resources import RunCost, RunState
from unswayed.snapshots.archive import MEDIA_TYPE, Archive
from unswayed.snapshots.resources import StoredSnapshot
from unswayed.store.resources import Event
from unswayed.text import files

Folder = str | PathLike[str]

_ENDINGS = {
    f"{noun}.{verb}"
    for noun in ("run", "proposal", "debate", "council")
    for verb in ("finished", "failed", "cancelled", "deleted")
}
_RESULTS: dict[str, type[Result]] = {"proposal": Proposal, "debate": Debate, "council": Council}


class AsyncRuns(AsyncCalls):
    async def get_run(self, id: str) -> RunState:
        """The model work on the proposal, debate or council with this id."""
        return await self._one(RunState, "GET", route("/api/runs/{}", id))

    async def get_result(self, id: str) -> Result:
        """The proposal, debate or council with this id."""
        kind = (await self.get_run(id)).kind
        return await self._one(_RESULTS[kind], "GET", route("/api/{}s/{}", kind, id))

    async def retry(
        self, id: str, *, max_cost: float | None = None, replace: Mapping[str, str] | None = None
    ) -> RunState:
        """Go on from where a run stopped. `replace` gives a proposal's failed seats new models."""
        path = route("/api/runs/{}/retry", id)
        return await self._one(
            RunState, "POST", path, given(max_cost=max_cost, replace=replace or None)
        )

    async def cancel(self, id: str) -> RunState:
        return await self._one(RunState, "POST", route("/api/runs/{}/cancel", id))

    async def move(self, id: str, project: str | None) -> RunState:
        """Share my council or debate with a project, by name or id. `None` makes it mine alone."""
        path = route("/api/runs/{}/move", id)
        return await self._one(RunState, "POST", path, {"project": project})

    async def delete(self, id: str) -> None:
        """Delete a proposal, debate or council, with its files and saved calls."""
        await self._send("DELETE", route("/api/runs/{}", id))

    async def list_costs(self, *, limit: int | None = None) -> list[RunCost]:
        """For admins: whose each council and debate is, and what it cost. The newest first."""
        return await self._many(RunCost, "/api/runs", limit)

    async def stopped_runs(self, *, limit: int | None = None) -> list[StoppedRun]:
        """My councils and debates that failed, reached a cap or were interrupted."""
        return await self._many(StoppedRun, "/api/inbox/runs", limit)

    async def dismiss(self, id: str) -> None:
        """Take a stopped council or debate out of my inbox."""
        await self._send("DELETE", route("/api/inbox/runs/{}", id))

    async def follow(self, id: str, after: int = 0) -> AsyncGenerator[Event]:
        """A run's events, until it has no model work left."""
        run = await self.get_run(id)
        if run.status != "running" and run.last_event <= after:
            return
        async with aclosing(self.events(id, after)) as events:
            async for event in events:
                yield event
                if event.name in _ENDINGS:
                    run = await self.get_run(id)
                if run.status != "running" and event.id >= run.last_event:
                    return

    async def wait(self, id: str) -> RunState:
        """Wait until a run has no model work left."""
        async for _ in self.follow(id, (await self.get_run(id)).last_event):
            pass
        return await self.get_run(id)

    async def upload(self, file: str | PathLike[str], data: bytes | None = None) -> File:
        """Store a file for a council or a proposal. With `data`, `file` only names it."""
        path = Path(file)
        content = files.read_bytes(path) if data is None else data
        name = path.name.encode(errors="replace").decode()
        return await self._one(File, "POST", "/api/files", files={"file": (name, content)})

    async def get_file(self, id: str) -> FileText:
        """One of a result's `files`, with the text that was read from it."""
        return await self._one(FileText, "GET", route("/api/files/{}", id))

    async def upload_snapshot(self, repo: Folder = ".") -> StoredSnapshot:
        """Store a git repository's last commit, for a council's or a proposal's `snapshot`."""
        from unswayed.repos.reading import snapshot_of

        return await self._stored(await asyncio.to_thread(snapshot_of, repo))

    async def _stored(self, snapshot: Archive) -> StoredSnapshot:
        """Sends it, unless the caller may use it already."""
        with suppress(NotFound):
            return await self._one(StoredSnapshot, "GET", route("/api/snapshots/{}", snapshot.id))
        body = {"content": snapshot.data, "headers": {"Content-Type": MEDIA_TYPE}}
        return await self._one(StoredSnapshot, "POST", "/api/snapshots", None, **body)


def replacements(pairs: Sequence[str]) -> dict[str, str]:
    """Each SEAT=MODEL, as `retry` takes them."""
    models = dict(pair.partition("=")[::2] for pair in pairs)
    if not all([*models, *models.values()]):
        raise Invalid("Write SEAT=MODEL, such as Tester=ollama:qwen3.", field="replace")
    return models
