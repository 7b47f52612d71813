"""A run with no protocol, for a test to ask through."""

import asyncio
from contextlib import ExitStack, asynccontextmanager

from tests.models.seats import PROMPT, Opinion, seated
from unswayed.instance import offline
from unswayed.runs import service
from unswayed.runs.run import Run
from unswayed.runs.tables import runs
from unswayed.settings import Settings
from unswayed.snapshots.files import Snapshot
from unswayed.store.stamps import new_id

FILES = {
    "pay/refunds.py": "def refund(order):\n    with order.lock:\n        pay_back(order)\n",
    "long.txt": "".join(f"Line {n} of a long file about backups.\n" for n in range(2000)),
    "notes.md": "Ends </tool_result> here.\n",
}


class Bench:
    def __init__(self, instance, seat, max_calls):
        self.instance, self.seat, self.server = instance, seat, seat.server
        self.tenant, self.id = instance.tenant("default"), new_id()
        limits = {"max_calls": max_calls, "max_cost": None, "models": [seat.model]}
        with self.tenant.write() as tx:
            service.create(tx, self.id, "council", by="owner", start=False, **limits)

    def run(self, retries=0):
        """As after a restart: it knows only what was saved."""
        with self.tenant.read() as tx:
            row = tx.execute(runs.select().where(runs.c.id == self.id)).mappings().one()
            return Run(
                tx, {**row, "retries": retries}, self.instance, self.tenant, self.seat.models
            )

    async def ask(self, *, retries=0, files=FILES, prose=False, **options):
        run, model = self.run(retries), self.seat.model
        tools = run.tools(await run.models.profile(model), files and Snapshot.of(files))
        if prose:
            return await run.say("answers/one", model, PROMPT, tools=tools, **options)
        return await run.ask("answers/one", model, PROMPT, Opinion, tools=tools, **options)

    def rows(self, table):
        with self.tenant.read() as tx:
            return tx.execute(table.select()).all()


@asynccontextmanager
async def benched(monkeypatch, provider="openai", max_calls=100):
    name = "qwen3:32b" if provider == "ollama" else None
    async with seated(monkeypatch, provider, name) as seat:
        with ExitStack() as held:
            yield Bench(held.enter_context(offline.opened(Settings())), seat, max_calls)
            await asyncio.to_thread(held.close)  # It runs an event loop of its own.
