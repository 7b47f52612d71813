"""A server's councils, against bare calls and two frameworks that hold the same council."""

import statistics
import sys

from benchmarks.engine import contest

SINGLES, BURST, BURSTS = 15, 200, 3
STORES = {
    "unswayed": "SQLite",
    "postgresql": "PostgreSQL, one worker",
    "two_workers": "PostgreSQL, two workers",
}


def rows(given):
    with contest.model() as model:

        def times(name, python=sys.executable):
            found = contest.measure(model, name, python, SINGLES, [BURST] * BURSTS)
            return found["one"], statistics.median(one["seconds"] for one in found["bursts"])

        bare = times("bare_calls")
        rival = "AutoGen" if given.peers else "Bare calls"
        _, rivals_burst = times("autogen", given.peers) if given.peers else bare
        for name, store in STORES.items():
            one, burst = times(name)
            yield f"One council ({store})", one, "Bare calls", bare[0], "s"
            yield f"{BURST} councils at once ({store})", burst, rival, rivals_burst, "s"
