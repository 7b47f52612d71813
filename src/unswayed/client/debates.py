from unswayed.client.blocking import Calls
from unswayed.client.runs import AsyncRuns


class AsyncDebates(AsyncRuns):
    pass


class Debates(Calls):
    pass
