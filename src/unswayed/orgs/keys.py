"""Keys, one-time sign-in links and browser sign-ins. Only their hashes are stored."""

import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Literal

import sqlalchemy as sa

from unswayed.errors import Unauthorized
from unswayed.orgs import audit_log
from unswayed.orgs.callers import Caller, Directory
from unswayed.orgs.resources import Agent, Org
from unswayed.orgs.tables import agents, keys, orgs
from unswayed.store.stamps import now

KeyKind = Literal["key", "link", "browser"]

LIFETIMES = {"link": timedelta(days=3), "browser": timedelta(days=30)}

_REFUSALS = {
    "key": "This key is not valid. It may have been revoked: ask an admin for a new one.",
    "link": "This link has been used, or has expired. Ask an admin for a new one.",
    "browser": "Your sign-in has ended. Sign in again.",
}
_FIND = (
    sa.select(keys, orgs)
    .join(orgs)
    .where(keys.c.hash == sa.bindparam("hash"), keys.c.kind == sa.bindparam("kind"))
)
_AGENT = sa.select(agents).where(agents.c.id == sa.bindparam("id"))


def fingerprint(secret: str) -> str:
    # A secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()


def issue(
    connection: sa.Connection, kind: KeyKind, org: str, agent: str, since: datetime | None = None
) -> str:
    secret = f"uns_{secrets.token_urlsafe(32)}"
    connection.execute(keys.delete().where(keys.c.expires_at < now()))
    connection.execute(
        keys.insert().values(
            hash=fingerprint(secret),
            kind=kind,
            org_id=org,
            agent_id=agent,
            issued_at=since or now(),
            expires_at=now() + LIFETIMES[kind] if kind in LIFETIMES else None,
        )
    )
    return secret


def revoke_all(connection: sa.Connection, org: str, agent: str) -> None:
    connection.execute(keys.delete().where(keys.c.org_id == org, keys.c.agent_id == agent))


def revoke_links(connection: sa.Connection, org: str, agent: str) -> None:
    theirs = (keys.c.org_id == org, keys.c.agent_id == agent)
    connection.execute(keys.delete().where(*theirs, keys.c.kind == "link"))


def identify(directory: Directory, secret: str, kind: KeyKind = "key") -> Caller:
    with directory.database.snapshot() as connection:
        found = connection.execute(_FIND, {"hash": fingerprint(secret), "kind": kind})
        row = found.mappings().first()
    if row is None or (row["expires_at"] and row["expires_at"] < now()):
        raise Unauthorized(_REFUSALS[kind])
    with directory.tenant(row["org_id"]).read() as tx:
        agent = tx.execute(_AGENT, {"id": row["agent_id"]}).mappings().first()
    if agent is None:
        raise Unauthorized(_REFUSALS[kind])
    if not agent["active"]:
        raise Unauthorized("You have been deactivated. Ask an admin to let you back in.")
    return Caller(Agent(**agent), Org(**row), directory, since=row["issued_at"])


def sign_in(directory: Directory, secret: str, kind: Literal["key", "link"]) -> str:
    """Trade a key or a link for the secret that a browser keeps. A link works once."""
    caller = identify(directory, secret, kind)
    this = keys.c.hash == fingerprint(secret)
    # Touching the row again settles a race with another use of the link, or with a revocation.
    claim = keys.delete() if kind == "link" else keys.update().values(kind=kind)
    with directory.database.transaction() as connection:
        if not connection.execute(claim.where(this)).rowcount:
            raise Unauthorized(_REFUSALS[kind])
        cookie = issue(connection, "browser", caller.org.id, caller.agent.id, caller.since)
    with caller.tenant.write() as tx:
        audit_log.record(tx, caller, "agent.signed_in", caller.agent.name, f"With a {kind}")
    return cookie


def sign_out(directory: Directory, secret: str) -> None:
    with directory.database.transaction() as connection:
        this = keys.c.hash == fingerprint(secret)
        connection.execute(keys.delete().where(this, keys.c.kind == "browser"))
