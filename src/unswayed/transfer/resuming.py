"""The queues are not exported. What they held follows from the organisation's own tables."""

import sqlalchemy as sa

from unswayed.notify.tables import deliveries
from unswayed.proposals.tables import proposals
from unswayed.runs.service import job
from unswayed.runs.tables import runs
from unswayed.store.jobs import Job
from unswayed.store.tenant import Tx


def resume(tx: Tx) -> None:
    running = runs.update().where(runs.c.status == "running").values(holder=None)
    for id, models in tx.execute(running.returning(runs.c.id, runs.c.models)):
        tx.later(job(id, models))
    live = proposals.c.status.in_(["open", "debating"])
    for id, deadline in tx.execute(sa.select(proposals.c.id, proposals.c.deadline).where(live)):
        tx.later(Job("deadline", id, deadline))
        tx.later(Job("remind", id))
    pending = deliveries.c.status == "pending"
    for id, next_at in tx.execute(sa.select(deliveries.c.id, deliveries.c.next_at).where(pending)):
        tx.later(Job("deliver", id, next_at))
