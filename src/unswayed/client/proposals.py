from unswayed.client.blocking import Calls
from unswayed.client.runs import AsyncRuns


class AsyncProposals(AsyncRuns):
    pass


class Proposals(Calls):
    pass
