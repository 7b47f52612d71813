"""Which organisations take a person whom the provider of single sign-on vouches for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import sqlalchemy as sa

from unswayed.errors import Unauthorized
from unswayed.orgs import agents, audit_log, keys, service, tables
from unswayed.orgs.callers import Caller, Directory
from unswayed.orgs.resources import Agent, NewAgent, Org, Role, SignOnRule
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx


@dataclass(frozen=True)
class Person:
    issuer: str
    subject: str
    # It is verified.
    email: str
    name: str
    groups: Sequence[str] = ()

    @property
    def identity(self) -> str:
        return f"{self.issuer} {self.subject}"


def role_for(person: Person, rules: Sequence[SignOnRule]) -> Role | None:
    """The highest that any rule gives."""
    domain = person.email.rpartition("@")[2]
    given = {
        rule.role
        for rule in rules
        if rule.domain in (None, domain) and rule.group in (None, *person.groups)
    }
    return next((role for role in get_args(Role) if role in given), None)


def orgs_for(directory: Directory, person: Person) -> list[Org]:
    """Raises `Unauthorized`, with the cause, if none takes them."""
    found = []
    refusal = Unauthorized(f"No organisation here takes {person.email}. Ask an admin to add you.")
    for org in service.every(directory):
        try:
            with directory.tenant(org.id).read() as tx:
                found += [org] if _known(tx, person) or role_for(person, org.sign_on or ()) else []
        except Unauthorized as error:
            refusal = error
    if not found:
        raise refusal
    return found


def sign_in(directory: Directory, person: Person, org: Org) -> str:
    """The secret that the browser keeps. Like a new link, it opens no opinion sealed before it."""
    with directory.tenant(org.id).write() as tx:
        caller = Caller(_known(tx, person) or _join(tx, directory, person, org), org, directory)
        this = tables.agents.update().where(tables.agents.c.id == caller.agent.id)
        tx.execute(this.values(identity=person.identity))
        if not tx.execute(_BY_ADDRESS, {"email": person.email}).first():
            tx.execute(this.values(email=person.email))
        detail = f"With single sign-on, as {person.email}"
        audit_log.record(tx, caller, "agent.signed_in", caller.agent.name, detail)
    with directory.database.transaction() as connection:
        return keys.issue(connection, "browser", org.id, caller.agent.id)


_BY_ADDRESS = sa.select(tables.agents).where(tables.agents.c.email == sa.bindparam("email"))


def _known(tx: Tx, person: Person) -> Agent | None:
    """An address finds only someone who has not signed on yet: it may since have a new holder."""
    by_identity = sa.select(tables.agents).where(tables.agents.c.identity == person.identity)
    row = tx.execute(by_identity).mappings().first()
    row = row or tx.execute(_BY_ADDRESS, {"email": person.email}).mappings().first()
    if row is None:
        return None
    if row["identity"] not in (None, person.identity):
        raise Unauthorized(
            f"{person.email} belongs here to another account of the provider. If that is you, "
            "ask an admin to remove your address, which unlinks that account, and to set it again."
        )
    if not row["active"]:
        raise Unauthorized("You have been deactivated. Ask an admin to let you back in.")
    return Agent(**row)


def _join(tx: Tx, directory: Directory, person: Person, org: Org) -> Agent:
    role = role_for(person, org.sign_on or ())
    if role is None:
        raise Unauthorized(f"The organisation {org.id} does not take {person.email}.")
    name = agents.free_name(tx, person.name)
    new = NewAgent(name=name, kind="person", role=role, email=person.email)
    agent = agents.insert(tx, new_id(), new)
    detail = f"Joined by a rule of single sign-on, as {role}"
    audit_log.record(tx, Caller(agent, org, directory), "agent.added", name, detail)
    return agent
