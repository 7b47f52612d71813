from unswayed.client.blocking import Calls, blocking
from unswayed.client.calls import AsyncCalls, route
from unswayed.inbox.resources import StoppedRun


class AsyncInbox(AsyncCalls):
    async def stopped_runs(self, *, limit: int | None = None) -> list[StoppedRun]:
        """My councils and debates that failed, reached a cap or were interrupted."""
        return await self._many(StoppedRun, "/api/inbox/runs", limit)

    async def dismiss(self, id: str) -> None:
        """Take a stopped council or debate out of my inbox."""
        await self._send("DELETE", route("/api/inbox/runs/{}", id))


class Inbox(Calls):
    stopped_runs = blocking(AsyncInbox.stopped_runs)
    dismiss = blocking(AsyncInbox.dismiss)
