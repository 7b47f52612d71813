import asyncio
import threading
import time
from datetime import UTC, datetime, timedelta

from tests.proposals.scripts import ballot, seat_of
from tests.proposals.teams import Team
from tests.servers import Server, environment, eventually


def test_a_killed_server_loses_no_notification_deadline_or_saved_call(home, model, hook):
    release = threading.Event()

    async def script(request):
        while seat_of(request) == "Tester" and not release.is_set():
            await asyncio.sleep(0.05)
        return ballot(request, "reject", rationale=f"MARKER {seat_of(request)}")

    model.script = script
    with Server(environment(home, model, UNSWAYED_WEBHOOK_HOSTS="127.0.0.1")) as server:
        told, late, seated = (Team(server.org()) for _ in range(3))
        seated.propose(0, pack="review")
        eventually(lambda: len(seated.read()["rounds"][0]["submitted"]) == 2)

        hook.answer = 503
        told.configure(notify=[{"kind": "discord", "url": hook.url, "on": ["escalated"]}])
        told.propose()
        told.vote("approve")
        deadline = datetime.now(UTC) + timedelta(seconds=3)
        late.propose(deadline=deadline.isoformat())
        told.move(told.author, "escalate")
        server.kill()

        time.sleep(max((deadline - datetime.now(UTC)).total_seconds(), 0))
        hook.answer = 204
        model.requests.clear()
        release.set()
        server.start()

        assert eventually(lambda: late.read()["escalation"])["reason"] == "deadline"
        eventually(lambda: seated.read()["resolution"])
        [request] = model.requests
        assert (seat_of(request), "MARKER" in request.text) == ("Tester", False)
        assert [queued["id"] for queued in told.admin.ok("GET", "/api/escalations")] == [told.id]
        path = "/api/projects/default/deliveries"
        eventually(lambda: told.admin.ok("GET", path)[0]["status"] == "delivered")

        with told.admin.sse("/api/events") as stream:
            next(iter(stream))
            assert server.stop() == 0
        assert [request.status for request in hook.requests].count(204) == 1
        assert "Traceback" not in server.log
