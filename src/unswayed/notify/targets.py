"""A project's notification targets, and what is queued for them."""

import base64
import secrets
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
        shown = {name: row[name] for name in ("id", "kind", "mention")}
        target = Target(
            on=row["occasions"], signed=bool(row["secret"]), disabled=row["gone"], **shown
        )
        found[row["project_id"]].append(target)
    return found


def replace(tx: Tx, settings: Settings, project: str, wanted: Sequence[NewTarget]) -> list[Target]:
    """Saves the project's targets. Each comes back with its secret, if that was made here."""
    ours = targets.c.project_id == project
    tx.execute(targets.delete().where(ours, targets.c.id.not_in([t.id for t in wanted if t.id])))
    made = {}
    for target in wanted:
        id = target.id or new_id()
        made[id] = _made_secret(target)
        row = {"kind": target.kind, "occasions": target.on, "mention": target.mention}
        row |= _checked(target.url, made[id] or target.secret, settings)
        if target.id:
            kept = targets.update().where(ours, targets.c.id == id).values(gone=False, **row)
            if not tx.execute(kept).rowcount:
                raise Invalid(f"This project has no target {id!r}.", field="notify")
        elif target.url:
            tx.execute(targets.insert().values(id=id, project_id=project, gone=False, **row))
        else:
            raise Invalid("A new notification target needs its URL.", field="notify")
    return [t.model_copy(update={"secret": made[t.id]}) for t in of(tx, [project])[project]]


def notify(tx: Tx, notice: Notice) -> list[Delivery]:
    """Queue the notice for each target that wants it. A test goes to all, also to the disabled."""
    is_test = notice.occasion == "test"
    if is_test:
        ours = targets.c.project_id == notice.project_id
        tx.execute(targets.update().where(ours).values(gone=False))
    # A target that hears when a vote is needed hears of it again in a reminder.
    occasion = "vote_needed" if notice.occasion == "reminder" else notice.occasion
    project = notice.project_id or ""
    wanting = (one for one in of(tx, [project])[project] if is_test or occasion in one.on)
    return [queue(tx, notice, target_id=target.id) for target in wanting]


def queue(
    tx: Tx, notice: Notice, *, target_id: str | None = None, agent_id: str | None = None
) -> Delivery:
    delivery = Delivery(
        id=new_id(),
        target_id=target_id,
        agent_id=agent_id,
        notice=notice,
        status="pending",
        attempts=0,
        error=None,
        created_at=tx.now,
        next_at=tx.now,
    )
    tx.execute(deliveries.insert().values(subject=notice.proposal_id, **delivery.model_dump()))
    tx.later(Job("deliver", delivery.id))
    return delivery


def history(tx: Tx, project: str, paging: Paging) -> Page[Delivery]:
    query = sa.select(deliveries).join(targets).where(targets.c.project_id == project)
    rows = tx.execute(paging.of(query, deliveries.c.id)).mappings()
    return paging.page([Delivery(**row) for row in rows])


def _made_secret(target: NewTarget) -> str | None:
    """A secret in the standard's form: the bytes of one given otherwise, or random ones."""
    is_settled = target.secret.startswith("whsec_") if target.secret else target.id
    if target.kind != "webhook" or is_settled:
        return None
    key = target.secret.encode() if target.secret else secrets.token_bytes(32)
    return f"whsec_{base64.b64encode(key).decode()}"


def _checked(url: str | None, secret: str | None, settings: Settings) -> dict[str, str]:
    found = {}
    if url:
        found["url"] = url.strip()
        hosts.check(found["url"], settings.webhook_hosts)
    if secret:
        found["secret"] = secret
        try:
            formats.signer(secret)
        except Exception:
            raise Invalid("After whsec_, a secret must be base64.", field="notify") from None
    return found
