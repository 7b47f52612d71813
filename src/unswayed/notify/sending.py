"""Sends one notification, until it is delivered or refused for good."""

import asyncio
import math
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Literal

import httpx2
import sqlalchemy as sa

from unswayed.errors import Invalid
from unswayed.notify import formats, hosts
from unswayed.notify.resources import Delivery
from unswayed.notify.tables import deliveries, targets
from unswayed.settings import Settings
from unswayed.store.jobs import Job
from unswayed.store.stamps import now
from unswayed.store.tenant import Tenant, Tx

TIMEOUT_SECONDS = 15
LONGEST_BACKOFF = 3600
SLACK_PACE_SECONDS = 1.0


@dataclass(frozen=True)
class Outcome:
    status: Literal["pending", "delivered", "refused"]
    error: str | None = None
    wait: float = 0
    gone: bool = False


class Sender:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._next_turn: dict[str, float] = {}

    @cached_property
    def _http(self) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(follow_redirects=False)

    async def deliver(self, tenant: Tenant, id: str, server: str) -> None:
        if due := await tenant.writing(lambda tx: _due(tx, id)):
            delivery, address, gone = due
            outcome = (
                Outcome("refused", "Not sent: the webhook is gone. Give the target a new URL.")
                if gone
                else await self._send(address, delivery, server)
            )
            await tenant.writing(lambda tx: _record(tx, delivery, outcome))

    async def aclose(self) -> None:
        if "_http" in vars(self):
            await self._http.aclose()

    async def _send(self, to: formats.Address, delivery: Delivery, server: str) -> Outcome:
        try:
            hosts.check(to.url, self._settings.webhook_hosts)
        except Invalid as error:
            return Outcome("refused", error.detail)
        if to.kind == "slack":
            turn = max(time.monotonic(), self._next_turn.get(delivery.target_id, 0))
            self._next_turn[delivery.target_id] = turn + SLACK_PACE_SECONDS
            await asyncio.sleep(turn - time.monotonic())
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                request = formats.request(to, delivery, server, now())
                response = await self._http.send(request, stream=True)
                try:
                    return await _outcome(response)
                finally:
                    await response.aclose()
        except (httpx2.HTTPError, TimeoutError) as error:
            return Outcome("pending", f"The target could not be reached ({type(error).__name__}).")


async def _outcome(response: httpx2.Response) -> Outcome:
    status = response.status_code
    if response.is_success:
        return Outcome("delivered")
    said = f"The target answered {status} {httpx2.codes.get_reason_phrase(status)}."
    if status >= 500 or status in (408, 429):
        waits = [0.0]
        with suppress(KeyError, ValueError):
            waits.append(float(response.headers["retry-after"]))
        with suppress(KeyError, ValueError, TypeError):
            if status == 429 and await response.aread():
                waits.append(float(response.json()["retry_after"]))
        return Outcome("pending", said, wait=min(max(filter(math.isfinite, waits)), 86_400))
    if status < 400:
        return Outcome("refused", f"{said} Redirects are not followed.")
    return Outcome("refused", said, gone=status in (404, 410))


def _due(tx: Tx, id: str) -> tuple[Delivery, formats.Address, bool] | None:
    address = targets.c["kind", "url", "secret", "mention", "gone"]
    query = sa.select(deliveries, *address).join(targets).where(deliveries.c.id == id)
    row = tx.execute(query.where(deliveries.c.status == "pending")).mappings().first()
    if row is None:
        return None
    if row["attempts"] and row["next_at"] > tx.now:
        tx.later(Job("deliver", id, row["next_at"]))
        return None
    to = formats.Address(row["kind"], row["url"], row["secret"], row["mention"])
    return Delivery(**row), to, row["gone"]


def _record(tx: Tx, delivery: Delivery, outcome: Outcome) -> None:
    next_at = None
    if outcome.status == "pending":
        backoff = min(2 ** min(delivery.attempts, 20), LONGEST_BACKOFF)
        next_at = tx.now + timedelta(seconds=max(outcome.wait, backoff))
        tx.later(Job("deliver", delivery.id, next_at))
    tx.execute(
        deliveries.update()
        .where(deliveries.c.id == delivery.id)
        .values(
            status=outcome.status,
            error=outcome.error,
            attempts=delivery.attempts + 1,
            next_at=next_at,
        )
    )
    if outcome.gone:
        tx.execute(targets.update().where(targets.c.id == delivery.target_id).values(gone=True))
    tx.emit("delivery.tried", delivery.notice.project_id)
