"""One running Unswayed: its settings, its databases, its models and what does its jobs."""

import asyncio
import logging
import threading
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from unswayed.instance import schema
from unswayed.models.gateway import Models
from unswayed.orgs import service as orgs
from unswayed.orgs.resources import Org
from unswayed.proposals import record, reminders
from unswayed.runs.holder import Holder
from unswayed.settings import Settings
from unswayed.store import databases
from unswayed.store.batches import Batches
from unswayed.store.jobs import Dispatcher, JobKind
from unswayed.store.tenant import Tenant

# A command that only reads imports none of what does a job.
if TYPE_CHECKING:
    from unswayed.notify.sending import Sender
    from unswayed.runs.run import Run


async def _advance(run: "Run") -> None:
    await import_module(f"unswayed.{run.kind}s.protocol").advance(run)


def _announce(name: str) -> None:
    from unswayed.models.embedded import weights

    notice = weights.download_notice(name)
    logging.getLogger("unswayed").warning("%s Set UNSWAYED_MODEL to use another model.", notice)


class Instance:
    def __init__(self, settings: Settings, dispatcher: Dispatcher) -> None:
        self.settings = settings
        self.is_command = False
        self.models = Models(settings)
        # Where links point. A server that has no public URL puts its own address here.
        self.address = settings.public_url or "http://127.0.0.1:8000"
        self.on_download: Callable[[str], None] = _announce
        url = settings.database_url
        self._databases = databases.connect(settings.home, url.get_secret_value() if url else None)
        self._dispatcher = dispatcher
        self._tenants: dict[str, Tenant] = {}
        self._org_reads = Batches(self._read_orgs)
        self._opening: dict[str, threading.Lock] = {}
        self.database = self._databases.of_instance()
        schema.migrate(self.database, schema.INSTANCE)

    def tenant(self, org: str) -> Tenant:
        if org not in self._tenants:
            with self._opening.setdefault(org, threading.Lock()):
                if org not in self._tenants:
                    database = self._databases.of_org(org)
                    schema.migrate(database, schema.TENANT)
                    self._tenants[org] = Tenant(org, database, self._dispatcher)
        return self._tenants[org]

    async def current_org(self, id: str) -> Org:
        org: Org = await self._org_reads.submit(id)
        return org

    def _read_orgs(self, ids: list[str]) -> list[Org]:
        found = {id: orgs.find(self, id) for id in set(ids)}
        return [found[id] for id in ids]

    @cached_property
    def _sender(self) -> "Sender":
        from unswayed.notify.sending import Sender

        return Sender(self)

    def before_download(self, name: str) -> None:
        self.on_download(name)

    async def do(self, kind: JobKind, org: str, subject: str, holder: Holder) -> None:
        if kind == "advance":
            from unswayed.runs import driver

            await driver.drive(self, self.models, _advance, org, subject, holder)
            return
        tenant = await asyncio.to_thread(self.tenant, org)
        if kind == "deadline":
            await tenant.writing(lambda tx: record.expire(tx, subject))
        elif kind == "remind":
            await tenant.writing(lambda tx: reminders.send_if_due(tx, subject))
        else:
            await self._sender.deliver(tenant, subject, self.address)

    async def aclose(self) -> None:
        await self.models.aclose()
        if "_sender" in vars(self):
            await self._sender.aclose()
        await self._org_reads.drain()
        for tenant in list(self._tenants.values()):
            await tenant.settle()
        self._databases.close()
