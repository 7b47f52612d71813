"""For a longer storm: STORM_SEEDS=1,2,3,4,5 STORM_KILLS=20 pytest tests/faults/test_storm.py -s"""

import os

import pytest
import sqlalchemy as sa

from tests import postgres
from tests.compatibility.sample import opened
from tests.faults import ledger
from tests.faults.storm import Storm
from tests.servers import environment, eventually
from unswayed.notify.tables import deliveries
from unswayed.proposals.tables import opinions
from unswayed.runs.tables import runs

SEEDS = [int(seed) for seed in os.environ.get("STORM_SEEDS", "1,2").split(",")]
KILLS = int(os.environ.get("STORM_KILLS", "3"))


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_is_lost_or_done_twice_in_a_storm(home, model, hook, database, seed):
    env = environment(home, model, UNSWAYED_WEBHOOK_HOSTS="127.0.0.1")
    with Storm(seed, env, model, hook) as storm, opened(env) as instance:
        storm.rage(KILLS, postgres.Cluster.in_use)
        tenant = instance.tenant(storm.org.id)

        def rows(query):
            with tenant.read() as tx:
                return tx.execute(query).all()

        def ended():
            statuses = ledger.statuses(tenant)
            return "running" not in statuses.values() and statuses

        failed = [id for id, status in eventually(ended).items() if status != "finished"]
        # A run that nothing cut off has changed hands twice: at its claim, and at its end.
        taken_over = rows(sa.select(runs.c.id).where(runs.c.epoch > 2))
        for id in failed:
            storm.org.admin.ok("POST", f"/api/runs/{id}/retry")
        statuses = eventually(ended)
        assert set(statuses.values()) == {"finished"}
        assert storm.started and set(storm.started) <= set(statuses)
        assert set(storm.votes) <= set(rows(sa.select(opinions.c["proposal_id", "agent_id"])))

        eventually(lambda: not rows(sa.select(1).where(deliveries.c.status != "delivered")), 120)
        received = {sent.headers["webhook-id"] for sent in hook.requests if sent.status == 204}
        assert received == {id for (id,) in rows(sa.select(deliveries.c.id))}

        events = ledger.check(tenant, storm.paid())
        assert len(received) == sum(event.name == "round.revealed" for event in events)
        eventually(lambda: storm.stream.done() or events[-1].id in storm.streamed)
        stored = {event.id for event in events}
        # The reader may have heard deltas that a synthesis deleted when it began again.
        assert storm.streamed == sorted(stored | (set(storm.streamed) & ledger.voided(events)))
        assert not any("fault of its own" in str(event.data) for event in events)
        print(
            f"{database}, seed {seed}: {KILLS} kills, {len(statuses)} runs, "
            f"{len(taken_over)} taken over, {len(failed)} retried, "
            f"{len(storm.votes)} votes, {len(storm.till.paid)} calls, {len(events)} events."
        )
