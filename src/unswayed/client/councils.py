from unswayed.client.blocking import Calls
from unswayed.client.runs import AsyncRuns


class AsyncCouncils(AsyncRuns):
    pass


class Councils(Calls):
    pass
