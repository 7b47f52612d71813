"""Deliveries on a real database, with the clock moved on to each next try."""

import asyncio
from datetime import timedelta

import pytest
from standardwebhooks import Webhook

from unswayed import settings
from unswayed.instance.instance import Instance
from unswayed.notify import targets
from unswayed.notify.resources import NewTarget, Notice
from unswayed.notify.sending import Sender
from unswayed.notify.tables import targets as rows
from unswayed.store.paging import Paging

NOTICE = Notice(
    occasion="escalated", project_id="default", proposal_id=None, title="T", message="M"
)


class Project:
    def __init__(self, monkeypatch):
        self.instance, self._monkeypatch = Instance(settings.load(), self), monkeypatch
        self.tenant, self.sender = self.instance.tenant("default"), Sender(self.instance)

    def enqueue(self, org, job):
        """The test does the jobs itself."""

    committed = enqueue

    def add(self, **target):
        with self.tenant.write() as tx:
            targets.replace(tx, self.instance.settings, "default", [NewTarget(**target)])

    def notify(self):
        with self.tenant.write() as tx:
            return targets.notify(tx, NOTICE)[0]

    async def attempt(self, delivery, address="http://127.0.0.1"):
        self._monkeypatch.setattr("unswayed.store.tenant.now", lambda: delivery.next_at)
        await self.sender.deliver(self.tenant, delivery.id, address)
        with self.tenant.read() as tx:
            history = targets.history(tx, "default", Paging(50, None)).items
        return next(one for one in history if one.id == delivery.id)


@pytest.fixture
async def project(model, monkeypatch):
    monkeypatch.setenv("UNSWAYED_WEBHOOK_HOSTS", "127.0.0.1")
    project = await asyncio.to_thread(Project, monkeypatch)
    yield project
    await project.sender.aclose()
    await project.instance.aclose()


pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("takes_another", [False, True])
async def test_a_target_that_takes_nothing_for_three_days_is_disabled(project, hook, takes_another):
    project.add(kind="webhook", url=hook.url)
    delivery = project.notify()
    if takes_another:
        await project.attempt(project.notify())
    hook.answer = 500
    while delivery.status == "pending" and delivery.attempts < 30:
        last_try, delivery = delivery.next_at, await project.attempt(delivery)

    assert "Given up" in delivery.error
    assert timedelta(days=3) < last_try - delivery.created_at < timedelta(days=4)
    hook.answer = 204
    later = await project.attempt(project.notify())
    assert later.status == ("delivered" if takes_another else "refused")


async def test_a_stored_secret_in_another_form_signs_as_its_own_bytes(project, hook):
    project.add(kind="webhook", url=hook.url)
    with project.tenant.write() as tx:
        tx.execute(rows.update().values(secret="c2VjcmV0"))
    await project.attempt(project.notify())

    [request] = hook.requests
    assert Webhook(b"c2VjcmV0").verify(request.body, request.headers)


async def test_discord_gets_an_address_without_a_dot_outside_the_embed(project, hook):
    project.add(kind="discord", url=hook.url)
    await project.attempt(project.notify(), "http://devbox:8000")

    [request] = hook.requests
    assert "url" not in request.json["embeds"][0]
    assert request.json["content"] == "<http://devbox:8000/projects>"
    assert request.headers["user-agent"].startswith("Unswayed/")
