"""Who is asking. Every service takes a caller, and reaches data only through its tenant."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Protocol

from unswayed.errors import Forbidden
from unswayed.orgs import default_panel
from unswayed.orgs.resources import Agent, Org
from unswayed.settings import Settings
from unswayed.store.databases import Database
from unswayed.store.tenant import Tenant


class Directory(Protocol):
    """What is common to all organisations."""

    settings: Settings
    database: Database
    # Whether a command works on the data folder, and no server.
    is_command: bool

    def tenant(self, org: str) -> Tenant: ...

    async def current_org(self, id: str) -> Org:
        """As it is stored now. Those who ask at the same time share one query."""

    def before_download(self, name: str) -> None:
        """Told before a run that will download a model is saved. It may raise to stop that."""


@dataclass(frozen=True)
class Caller:
    agent: Agent
    org: Org
    directory: Directory
    # When its key or sign-in link was made. None for the holder of the data folder.
    since: datetime | None = None

    @property
    def tenant(self) -> Tenant:
        return self.directory.tenant(self.org.id)

    @cached_property
    def settings(self) -> Settings:
        """The server's, with the organisation's default panel."""
        directory = self.directory
        return default_panel.applied(directory.settings, self.org, is_command=directory.is_command)

    @property
    def is_admin(self) -> bool:
        return self.agent.role == "admin"

    def must_be_member(self, to: str) -> None:
        if self.agent.role == "viewer":
            raise Forbidden(f"A viewer may not {to}. Ask an admin to make you a member.")

    def must_be_admin(self, to: str) -> None:
        if not self.is_admin:
            raise Forbidden(f"Only an admin may {to}.")

    def must_be_instance_admin(self, to: str) -> None:
        if not self.agent.instance_admin:
            raise Forbidden(f"Only an instance admin may {to}.")
