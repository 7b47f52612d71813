"""An organisation whose every kind of model work is half done."""

import asyncio
from datetime import UTC, datetime

from tests.compatibility.sample import ENTRIES, everyone
from tests.councils import scripts as councils
from tests.debates import scripts as debates
from tests.proposals import scripts as proposals
from tests.servers import eventually
from unswayed.client import Client

HALF_VOTED, HALF_ARGUED = "Shard the ledger by country.", "Move billing to events."
EARLY_REASONING = "This was said before the upgrade, and stays as it was."


def halfway():
    """A model that answers one seat of a round, one ranker, and a room up to its diagnosis."""
    rankers = []

    async def script(request):
        if "vote" in request.fields:
            seat = proposals.seat_of(request)
            if HALF_ARGUED in request.text:
                return proposals.ballot(request, "reject" if seat == "Tester" else "approve")
            if seat == "Simplifier":
                return proposals.ballot(request, "reject", rationale=EARLY_REASONING)
        elif debates.step(request):
            if debates.step(request) != "cause":
                return everyone(request)
        elif councils.stage(request) == "answer":
            return everyone(request)
        elif not rankers:
            rankers.append(request)
            return everyone(request)
        return await asyncio.Future()

    return script


def fill(server, model, hook):
    """Fills `default`, and kills the server once all its work waits. Gives the keys by name."""
    model.script = halfway()
    for kind, entry in ENTRIES.items():
        server.root.ok("POST", f"/api/config/{kind}", id="own", display_name="Own", **entry)
    panel = {"pack": "review", "deadline": datetime(2120, 1, 1, tzinfo=UTC)}
    with Client(server.url, server.root.key) as root:
        voted = root.propose("Half voted", HALF_VOTED, **panel)
        root.propose("Half argued", HALF_ARGUED, crux=True, **panel)
        root.start_debate(debates.TOPIC, personas=debates.PERSONAS[:2], **debates.LIVELY)
        council = root.start_council("Which queue should we use?")
        eventually(
            lambda: (
                root.get_proposal(voted.id).rounds[0].submitted
                and root.get_council(council.id).rankings
                and [debates.step(request) for request in model.requests].count("cause") == 2
            )
        )
    server.kill()
    return {"Root": server.root.key}
