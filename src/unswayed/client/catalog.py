from unswayed.client.blocking import Calls
from unswayed.client.runs import AsyncRuns


class AsyncCatalog(AsyncRuns):
    pass


class Catalog(Calls):
    pass
