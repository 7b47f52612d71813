"""The one client, for a server or for the data folder. The command line and MCP use it too."""

from unswayed.client.catalog import AsyncCatalog, Catalog
from unswayed.client.councils import AsyncCouncils, Councils
from unswayed.client.debates import AsyncDebates, Debates
from unswayed.client.inbox import AsyncInbox, Inbox
from unswayed.client.orgs import AsyncOrgs, Orgs
from unswayed.client.proposals import AsyncProposals, Proposals
from unswayed.client.runs import Runs


class AsyncClient(AsyncProposals, AsyncDebates, AsyncCouncils, AsyncCatalog, AsyncOrgs, AsyncInbox):
    """`Client`, with each method to be awaited."""


class Client(Proposals, Debates, Councils, Catalog, Orgs, Runs, Inbox):
    """Unswayed from Python. A refusal is raised as one of `unswayed.errors`."""

    _twin = AsyncClient
