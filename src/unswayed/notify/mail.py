"""Mail to people: who gets it, and what admins see of how it went."""

from collections.abc import Iterable
from functools import partial

import sqlalchemy as sa

from unswayed.notify import targets
from unswayed.notify.resources import Delivery, Notice
from unswayed.notify.tables import deliveries
from unswayed.orgs import agents
from unswayed.orgs.callers import Caller
from unswayed.orgs.resources import Agent, AgentWithKey, Invitation, MailKind, NewAgent
from unswayed.runs import visibility
from unswayed.runs.resources import Ownership
from unswayed.store.paging import Page, Paging
from unswayed.store.tables import events
from unswayed.store.tenant import Tx

KINDS: dict[str, MailKind] = {
    "invitation": "invitation",
    "vote_needed": "waiting",
    "escalated": "waiting",
    "reminder": "reminder",
    "resolved": "result",
}


def send(tx: Tx, notice: Notice, to: Iterable[Agent]) -> None:
    for person in to:
        if is_for(tx, person, notice):
            targets.queue(tx, notice, agent_id=person.id)


def is_for(tx: Tx, person: Agent, notice: Notice) -> bool:
    """Asked as a mail is queued, and again as it leaves."""
    if not (person.email and person.active) or KINDS[notice.occasion] in person.muted:
        return False
    of = Ownership(created_by=person.id, project_id=notice.project_id)
    return visibility.may_see(tx, person, of)


def is_revoked(tx: Tx, delivery: Delivery) -> bool:
    """An invitation gets its link as it leaves, so access that ended since must stop it."""
    ended = sa.select(events.c.id).where(
        events.c.subject == delivery.agent_id,
        events.c.name.in_(["key.revoked", "key.renewed", "agent.changed"]),
        events.c.at > delivery.created_at,
    )
    return delivery.notice.occasion == "invitation" and tx.execute(ended).first() is not None


def add_agent(caller: Caller, new: NewAgent) -> AgentWithKey:
    """A person with an address is invited by mail."""
    return agents.add(caller, new, partial(_invite, caller))


def invite(caller: Caller, name: str, server: str) -> Invitation:
    """Gives a sign-in link, and mails another to a person with an address."""
    invitation = agents.invite(caller, name, server)
    with caller.tenant.write() as tx:
        _invite(caller, tx, agents.named(tx, name))
    return invitation


def history(caller: Caller, paging: Paging) -> Page[Delivery]:
    """With nothing of what each says, since an admin may be outside its project."""
    caller.must_be_admin("see what mail was sent")
    query = sa.select(deliveries).where(deliveries.c.agent_id.is_not(None))
    with caller.tenant.read() as tx:
        rows = tx.execute(paging.of(query, deliveries.c.id)).mappings().all()
    bare = {"project_id": None, "proposal_id": None, "title": "", "message": ""}
    return paging.page(
        [
            Delivery(**{**row, "notice": bare | {"occasion": row["notice"]["occasion"]}})
            for row in rows
        ]
    )


def _invite(caller: Caller, tx: Tx, agent: Agent) -> None:
    notice = Notice(
        occasion="invitation",
        project_id=None,
        proposal_id=None,
        title=caller.org.id,
        message=f"{caller.agent.name} has invited you to {caller.org.id} on Unswayed.",
    )
    send(tx, notice, [agent])
