"""Sends one notification, until it is delivered, refused or given up on."""

import asyncio
import logging
import time
from functools import cached_property

import httpx2
import sqlalchemy as sa

from unswayed.errors import Invalid
from unswayed.notify import formats, hosts, mail, retries, smtp
from unswayed.notify.resources import Delivery
from unswayed.notify.retries import DeliveryResult
from unswayed.notify.tables import deliveries, targets
from unswayed.orgs import agents, keys
from unswayed.orgs.callers import Directory
from unswayed.orgs.resources import Agent
from unswayed.store.jobs import Job
from unswayed.store.stamps import now
from unswayed.store.tenant import Tenant, Tx

TIMEOUT_SECONDS = 15
SLACK_PACE_SECONDS = 1.0
BYTES_READ = 4096

_DISABLED = DeliveryResult(
    "refused", "Not sent: the target is disabled. Mend it, then send a test."
)
_UNWANTED = DeliveryResult("refused", "Not sent: the person's access or settings have changed.")

log = logging.getLogger(__name__)


class Sender:
    def __init__(self, directory: Directory) -> None:
        self._directory, self._settings = directory, directory.settings
        self._next_turn: dict[str | None, float] = {}

    @cached_property
    def _http(self) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(follow_redirects=False)

    async def deliver(self, tenant: Tenant, id: str, server: str) -> None:
        if not (due := await tenant.writing(lambda tx: _due(tx, id))):
            return
        delivery, to = due
        if isinstance(to, DeliveryResult):
            outcome = to
        elif isinstance(to, formats.Address):
            outcome = await self._send(to, delivery, server)
        elif self._directory.is_command and not (
            self._settings.smtp_url and self._settings.public_url
        ):
            return  # A server's worker has this job too, and may know what this command does not.
        elif self._settings.smtp_url:
            outcome = await self._mail(tenant.org, to, delivery, server)
        else:
            await tenant.writing(lambda tx: tx.execute(deliveries.delete().filter_by(id=id)))
            return
        await tenant.writing(lambda tx: _record(tx, delivery, outcome))

    async def aclose(self) -> None:
        if "_http" in vars(self):
            await self._http.aclose()

    async def _mail(self, org: str, to: Agent, delivery: Delivery, server: str) -> DeliveryResult:
        link = f"{server}/proposals/{delivery.notice.proposal_id}"
        if delivery.notice.occasion == "invitation":
            link = f"{server}/login{await asyncio.to_thread(self._way_in, org, to)}"
        written = smtp.message(
            delivery, self._settings.mail_from or "", to.email or "", link, server
        )
        return await smtp.send(written, self._settings, TIMEOUT_SECONDS)

    def _way_in(self, org: str, person: Agent) -> str:
        """A link is made only now, so that no stored delivery holds one."""
        if self._settings.oidc_issuer:
            return f"/sso?org={org}"
        with self._directory.database.transaction() as connection:
            return f"?token={keys.issue(connection, 'link', org, person.id)}"

    async def _send(self, to: formats.Address, delivery: Delivery, server: str) -> DeliveryResult:
        try:
            hosts.check(to.url, self._settings.webhook_hosts)
        except Invalid as error:
            return DeliveryResult("refused", error.detail)
        if to.kind == "slack":
            turn = max(time.monotonic(), self._next_turn.get(delivery.target_id, 0))
            self._next_turn[delivery.target_id] = turn + SLACK_PACE_SECONDS
            await asyncio.sleep(turn - time.monotonic())
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                request = formats.request(to, delivery, server, now())
                response = await self._http.send(request, stream=True)
                try:
                    body = b"" if response.is_success else await _start_of(response)
                finally:
                    await response.aclose()
        except (httpx2.HTTPError, TimeoutError) as error:
            return DeliveryResult(
                "pending", f"The target could not be reached ({type(error).__name__})."
            )
        retry_after = response.headers.get("retry-after", "")
        return retries.outcome(to.kind, response.status_code, retry_after, body, now())


async def _start_of(response: httpx2.Response) -> bytes:
    return await anext(response.aiter_bytes(BYTES_READ), b"")


def _due(tx: Tx, id: str) -> tuple[Delivery, formats.Address | Agent | DeliveryResult] | None:
    """The delivery, and where it goes or why it does not."""
    address = targets.c["kind", "url", "secret", "mention", "gone"]
    query = sa.select(deliveries, *address).outerjoin(targets).where(deliveries.c.id == id)
    row = tx.execute(query.where(deliveries.c.status == "pending")).mappings().first()
    if row is None:
        return None
    if row["attempts"] and row["next_at"] > tx.now:
        tx.later(Job("deliver", id, row["next_at"]))
        return None
    delivery = Delivery(**row)
    if delivery.agent_id:
        person = agents.find(tx, delivery.agent_id)
        is_wanted = mail.is_for(tx, person, delivery.notice) and not mail.is_revoked(tx, delivery)
        return delivery, person if is_wanted else _UNWANTED
    to = formats.Address(row["kind"], row["url"], row["secret"], row["mention"])
    return delivery, _DISABLED if row["gone"] else to


def _record(tx: Tx, delivery: Delivery, outcome: DeliveryResult) -> None:
    attempts, next_at = delivery.attempts + 1, None
    if outcome.status == "pending" and attempts >= retries.MAX_ATTEMPTS:
        error = f"{outcome.error} Given up after {attempts} attempts."
        outcome = DeliveryResult("refused", error, disables=not _took_a_later_one(tx, delivery))
    if outcome.status == "pending":
        next_at = tx.now + retries.wait(attempts, outcome.retry_after)
        tx.later(Job("deliver", delivery.id, next_at))
    tx.execute(
        deliveries.update()
        .where(deliveries.c.id == delivery.id)
        .values(status=outcome.status, error=outcome.error, attempts=attempts, next_at=next_at)
    )
    if outcome.disables and delivery.target_id:
        log.warning("The notification target %s is disabled. %s", delivery.target_id, outcome.error)
        tx.execute(targets.update().where(targets.c.id == delivery.target_id).values(gone=True))
    tx.emit("delivery.tried", delivery.notice.project_id or delivery.agent_id or "")


def _took_a_later_one(tx: Tx, delivery: Delivery) -> bool:
    taken = sa.select(deliveries.c.id).where(
        deliveries.c.target_id == delivery.target_id,
        deliveries.c.created_at > delivery.created_at,
        deliveries.c.status == "delivered",
    )
    return tx.execute(taken.limit(1)).first() is not None
