"""A project's notification targets, and what is queued for them."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import sqlalchemy as sa

from unswayed.errors import Invalid
from unswayed.notify import formats, hosts
from unswayed.notify.resources import Delivery, NewTarget, Notice, Target
from unswayed.notify.tables import deliveries, targets
from unswayed.settings import Settings
from unswayed.store.jobs import Job
from unswayed.store.paging import Page, Paging
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx


def of(tx: Tx, projects: Collection[str]) -> dict[str, list[Target]]:
    query = sa.select(targets).where(targets.c.project_id.in_(projects)).order_by(targets.c.id)
    found = defaultdict(list)
    for row in tx.execute(query).mappings():
        target = Target(on=row["occasions"], signed=bool(row["secret"]), **row)
        found[row["project_id"]].append(target)
    return found


def replace(tx: Tx, settings: Settings, project: str, wanted: Sequence[NewTarget]) -> None:
    ours = targets.c.project_id == project
    tx.execute(targets.delete().where(ours, targets.c.id.not_in([t.id for t in wanted if t.id])))
    for target in wanted:
        values = {"kind": target.kind, "occasions": target.on, "mention": target.mention}
        row = values | {"gone": False} | _secrets(target, settings)
        if target.id:
            kept = targets.update().where(ours, targets.c.id == target.id).values(row)
            if not tx.execute(kept).rowcount:
                raise Invalid(f"This project has no target {target.id!r}.", field="notify")
        elif target.url:
            tx.execute(targets.insert().values(id=new_id(), project_id=project, **row))
        else:
            raise Invalid("A new notification target needs its URL.", field="notify")


def notify(tx: Tx, notice: Notice) -> list[Delivery]:
    """Queue the notice for each target that wants it. A test goes to all, also to those gone."""
    is_test = notice.occasion == "test"
    if is_test:
        ours = targets.c.project_id == notice.project_id
        tx.execute(targets.update().where(ours).values(gone=False))
    queued = [
        Delivery(
            id=new_id(),
            target_id=target.id,
            notice=notice,
            status="pending",
            attempts=0,
            error=None,
            created_at=tx.now,
            next_at=tx.now,
        )
        for target in of(tx, [notice.project_id])[notice.project_id]
        if is_test or notice.occasion in target.on
    ]
    for delivery in queued:
        tx.execute(deliveries.insert().values(subject=notice.proposal_id, **delivery.model_dump()))
        tx.later(Job("deliver", delivery.id))
    return queued


def history(tx: Tx, project: str, paging: Paging) -> Page[Delivery]:
    query = sa.select(deliveries).join(targets).where(targets.c.project_id == project)
    rows = tx.execute(paging.of(query, deliveries.c.id)).mappings()
    return paging.page([Delivery(**row) for row in rows])


def _secrets(target: NewTarget, settings: Settings) -> dict[str, str]:
    found = {}
    if target.url:
        found["url"] = target.url.strip()
        hosts.check(found["url"], settings.webhook_hosts)
    if target.secret:
        found["secret"] = target.secret
        try:
            formats.signer(target.secret)
        except Exception:
            raise Invalid("After whsec_, a secret must be base64.", field="notify") from None
    return found
