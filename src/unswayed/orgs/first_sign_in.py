"""The owner's link that a server prints. Logs keep it, so it lasts only while it is needed."""

import sqlalchemy as sa

from unswayed.orgs import agents, keys, service, tables
from unswayed.orgs.callers import Caller, Directory
from unswayed.orgs.resources import OWNER, Invitation
from unswayed.store.tables import events

_EVENT = "owner.signed_in"
_RECORDED = sa.select(events.c.id).where(events.c.subject == OWNER, events.c.name == _EVENT)
_SIGN_INS = sa.select(tables.keys.c.hash).filter_by(
    org_id=service.DEFAULT, agent_id=OWNER, kind="browser"
)


def invitation(directory: Directory, server: str) -> Invitation | None:
    """Makes a link that ends the owner's earlier ones. None once the owner has signed in."""
    owner = service.owner(directory)
    with directory.database.snapshot() as connection:
        is_signed_in = connection.execute(_SIGN_INS).first() is not None
    if is_signed_in:
        record(owner)
    with owner.tenant.read() as tx:
        if tx.execute(_RECORDED).first():
            return None
    _end_links(directory)
    return agents.invite(owner, OWNER, server)


def record(caller: Caller) -> None:
    """Notes a sign-in. The owner's first one ends their links, and outlasts signing out."""
    if (caller.org.id, caller.agent.id) != (service.DEFAULT, OWNER):
        return
    with caller.tenant.write() as tx:
        if not tx.execute(_RECORDED).first():
            _end_links(caller.directory)
            tx.emit(_EVENT, OWNER)


def _end_links(directory: Directory) -> None:
    with directory.database.transaction() as connection:
        keys.revoke_links(connection, service.DEFAULT, OWNER)
