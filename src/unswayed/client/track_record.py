import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from unswayed.client.calls import given, route
from unswayed.client.proposals import AsyncProposals
from unswayed.client.results import Proposal
from unswayed.proposals.resources import Ruling
from unswayed.text import files
from unswayed.track_record import case_file
from unswayed.track_record.bodies import PastCase
from unswayed.track_record.resources import TrackRecord

AT_ONCE = 4
# Then a provider is down, or a key is wrong.
MOST_FAILURES_IN_A_ROW = 3


@dataclass
class Backtest:
    total: int
    finished: list[Proposal] = field(default_factory=list)
    failed: list[Proposal] = field(default_factory=list)
    # In US dollars, by this call.
    spent: float = 0

    @property
    def left(self) -> int:
        return self.total - len(self.finished)


class AsyncTrackRecord(AsyncProposals):
    async def report_outcome(
        self, id: str, resolution: Ruling, *, choice: str | None = None, note: str | None = None
    ) -> Proposal:
        """Say, as a person, what would have been right."""
        return await self._move(
            id, "outcome", given(resolution=resolution, choice=choice, note=note)
        )

    async def track_record(self, project: str | None = None) -> TrackRecord:
        path, params = "/api/track-record", given(project=project)
        return await self._one(TrackRecord, "GET", path, params=params)

    async def backtest(
        self,
        file: str | PathLike[str],
        *,
        project: str | None = None,
        models: Sequence[str] | None = None,
        pack: str | None = None,
        personas: Sequence[str | Mapping[str, Any]] | None = None,
        max_cost: float | None = None,
        on_case: Callable[[Backtest, Proposal], None] | None = None,
    ) -> Backtest:
        """Run a panel on a file of past cases, and wait. Run again, it does only what is left."""
        cases = case_file.read(str(file), files.read_bytes(Path(file)))
        path = route("/api/projects/{}/backtests", project or "default")
        panel, done = given(models=models, pack=pack, personas=personas), Backtest(len(cases))
        due, failures = iter(cases), 0

        async def run(case: PastCase) -> Proposal:
            allowed = given(max_cost=None if max_cost is None else max(0, max_cost - done.spent))
            started = await self._one(Proposal, "POST", path, {"case": case, **panel, **allowed})
            if started.status == "resolved":
                return started
            await self.wait(started.id)
            ended = await self.get_proposal(started.id)
            done.spent += ended.usage.cost or 0
            return ended

        async def work() -> None:
            nonlocal failures
            # What a failed round cost is sealed, so under a cap the first failure is the last.
            most = MOST_FAILURES_IN_A_ROW if max_cost is None else 1
            while failures < most and (case := next(due, None)):
                ended = await run(case)
                failures = 0 if ended.status == "resolved" else failures + 1
                (done.failed if failures else done.finished).append(ended)
                if on_case:
                    on_case(done, ended)

        workers = [asyncio.create_task(work()) for _ in range(AT_ONCE if max_cost is None else 1)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
        return done
