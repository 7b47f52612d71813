"""One running Unswayed: its settings, its databases, its models and what does its jobs."""

import asyncio
import logging
import threading
from collections.abc import Callable
from importlib import import_module

from unswayed.instance import schema
from unswayed.models.embedded import weights
from unswayed.models.gateway import Models
from unswayed.notify.sending import Sender
from unswayed.proposals import record
from unswayed.runs import driver
from unswayed.runs.run import Run
from unswayed.settings import Settings
from unswayed.store.databases import Databases
from unswayed.store.jobs import Dispatcher, JobKind
from unswayed.store.tenant import Tenant


def _protocol(package: str) -> driver.Advance:
    async def advance(run: Run) -> None:
        await import_module(f"unswayed.{package}.protocol").advance(run)

    return advance


PROTOCOLS = {kind: _protocol(f"{kind}s") for kind in ("proposal", "debate", "council")}


def _announce(name: str) -> None:
    notice = weights.download_notice(name)
    logging.getLogger("unswayed").warning("%s Set UNSWAYED_MODEL to use another model.", notice)


class Instance:
    def __init__(self, settings: Settings, dispatcher: Dispatcher) -> None:
        self.settings = settings
        self.models = Models(settings)
        # Where links point. A server that has no public URL puts its own address here.
        self.address = settings.public_url or "http://127.0.0.1:8000"
        self.on_download: Callable[[str], None] = _announce
        url = settings.database_url
        self._databases = Databases(settings.home, url.get_secret_value() if url else None)
        self._dispatcher = dispatcher
        self._sender = Sender(settings)
        self._tenants: dict[str, Tenant] = {}
        self._opening = threading.Lock()
        self.database = self._databases.of_instance()
        schema.migrate(self.database, "instance", settings.home)

    def tenant(self, org: str) -> Tenant:
        if org not in self._tenants:
            with self._opening:
                if org not in self._tenants:
                    database = self._databases.of_org(org)
                    schema.migrate(database, "tenant", self.settings.home)
                    self._tenants[org] = Tenant(org, database, self._dispatcher)
        return self._tenants[org]

    def before_download(self, name: str) -> None:
        self.on_download(name)

    async def do(self, kind: JobKind, org: str, subject: str) -> None:
        if kind == "advance":
            await driver.drive(self, self.models, PROTOCOLS, org, subject)
            return
        tenant = await asyncio.to_thread(self.tenant, org)
        if kind == "deadline":
            await tenant.writing(lambda tx: record.expire(tx, subject))
        else:
            await self._sender.deliver(tenant, subject, self.address)

    async def aclose(self) -> None:
        await self.models.aclose()
        await self._sender.aclose()
        self._databases.close()
