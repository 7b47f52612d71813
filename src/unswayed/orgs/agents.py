"""The roster: people, outside agents and standing model seats."""

import unicodedata
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from itertools import chain, count

import sqlalchemy as sa

from unswayed.errors import Conflict, Forbidden, Invalid, NotFound
from unswayed.orgs import allowance, audit_log, keys
from unswayed.orgs.callers import Caller
from unswayed.orgs.resources import (
    OWNER,
    Agent,
    AgentChange,
    AgentWithKey,
    Invitation,
    NewAgent,
    OwnChange,
)
from unswayed.orgs.tables import agents
from unswayed.store.paging import Page, Paging
from unswayed.store.stamps import new_id, now
from unswayed.store.tenant import Tx


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def by_id(tx: Tx, ids: Collection[str]) -> dict[str, Agent]:
    rows = tx.execute(sa.select(agents).where(agents.c.id.in_(ids))).mappings()
    return {row["id"]: Agent(**row) for row in rows}


def find(tx: Tx, id: str) -> Agent:
    if agent := by_id(tx, [id]).get(id):
        return agent
    raise NotFound(f"There is no agent {id!r}.")


def named(tx: Tx, name: str) -> Agent:
    """The agent with this id, or else with this name in any case."""
    return Agent(**row_named(tx, agents, "agent", name))


def row_named(
    tx: Tx, table: sa.Table, noun: str, name: str, *among: sa.ColumnElement[bool]
) -> sa.RowMapping:
    for match in (table.c.id == name, table.c.folded_name == folded(" ".join(name.split()))):
        if row := tx.execute(sa.select(table).where(match, *among)).mappings().first():
            return row
    known = tx.execute(
        sa.select(table.c.name).where(*among).order_by(table.c.id).limit(20)
    ).scalars()
    raise NotFound(f"There is no {noun} {name!r}. There are: {', '.join(known)}.")


def is_taken(tx: Tx, name: str) -> bool:
    query = sa.select(agents.c.id).where(agents.c.folded_name == folded(name))
    return tx.execute(query).first() is not None


def free_name(tx: Tx, wanted: str) -> str:
    names = chain([wanted], (f"{wanted} {number}" for number in count(2)))
    return next(name for name in names if not is_taken(tx, name))


def insert(tx: Tx, id: str, new: NewAgent) -> Agent:
    if is_taken(tx, new.name):
        raise Conflict(f"The name {new.name!r} is taken. Choose another.", field="name")
    agent = Agent(id=id, active=True, created_at=tx.now, **new.model_dump())
    _check_address(tx, agent)
    tx.execute(agents.insert().values(folded_name=folded(new.name), **agent.model_dump()))
    tx.emit("agent.added", id)
    return agent


def listing(caller: Caller, paging: Paging) -> Page[Agent]:
    with caller.tenant.read() as tx:
        rows = tx.execute(paging.of(sa.select(agents), agents.c.id, newest_first=False))
        return paging.page([Agent(**row) for row in rows.mappings()])


def add(
    caller: Caller, new: NewAgent, welcome: Callable[[Tx, Agent], None] | None = None
) -> AgentWithKey:
    """`welcome` shares the commit, so nobody is added whose key the caller never gets."""
    caller.must_be_admin("add an agent")
    if new.instance_admin:
        caller.must_be_instance_admin("add an instance admin")
        new = new.model_copy(update={"role": "admin"})
    if new.kind != "model" and (new.persona or new.model):
        raise Invalid("Only a model seat has a persona or a model.", field="kind")
    if new.kind == "model" and new.role == "admin":
        raise Invalid("A model seat cannot be an admin.", field="role")
    if new.model:
        allowance.check_name(caller, new.model)
    id, key = new_id(), None
    if new.kind != "model":
        # The key comes first: if the agent is then not saved, the key opens nothing.
        with caller.directory.database.transaction() as connection:
            key = keys.issue(connection, "key", caller.org.id, id)
    with caller.tenant.write() as tx:
        added = insert(tx, id, new)
        given = new.model_dump(exclude={"name"}, exclude_defaults=True) | {"role": new.role}
        audit_log.record(tx, caller, "agent.added", added.name, audit_log.changes({}, given))
        if welcome:
            welcome(tx, added)
        return AgentWithKey(key=key, **added.model_dump())


def change(caller: Caller, id: str, change: AgentChange) -> Agent:
    with caller.tenant.write() as tx:
        before = _managed(tx, caller, id, "change an agent")
        id = before.id
        changed = change.model_dump(exclude_none=True)
        changed |= change.model_dump(include={"email"}, exclude_unset=True)
        after = before.model_copy(update=changed)
        _check_address(tx, after)
        if after.kind == "model" and after.role == "admin":
            raise Invalid("A model seat cannot be an admin.", field="role")
        if not (after.active and after.role == "admin"):
            _must_leave_an_admin(tx, before)
            after.instance_admin &= after.role == "admin"
        if after.active and not before.active:
            # Until now they were refused as deactivated, which tells their holder why.
            with caller.directory.database.transaction() as connection:
                keys.revoke_all(connection, caller.org.id, id)
        values = after.model_dump(include={"role", "active", "instance_admin", "email"})
        tx.execute(agents.update().where(agents.c.id == id).values(values))
        if before.email and not after.email:
            tx.execute(agents.update().where(agents.c.id == id).values(identity=None))
        tx.emit("agent.changed", id, by=caller.agent.id)
        detail = audit_log.changes(before.model_dump(), values)
        audit_log.record(tx, caller, "agent.changed", after.name, detail)
    return after


def change_own(caller: Caller, change: OwnChange) -> Agent:
    with caller.tenant.write() as tx:
        this = agents.update().where(agents.c.id == caller.agent.id)
        tx.execute(this.values(muted=sorted(set(change.muted))))
        return find(tx, caller.agent.id)


def _check_address(tx: Tx, agent: Agent) -> None:
    if agent.email and agent.kind != "person":
        raise Invalid("Only a person has a mail address.", field="email")
    others = sa.select(agents.c.name).where(agents.c.email == agent.email, agents.c.id != agent.id)
    if agent.email and (holder := tx.execute(others).scalar()):
        raise Conflict(f"{holder} has that address already.", field="email")


def renew_key(caller: Caller, id: str) -> AgentWithKey:
    """The old key stops working, and so do its sign-ins."""
    with _keys_of(caller, id, "renew a key", "key.renewed") as (agent, connection):
        _must_be_active(agent)
        keys.revoke_all(connection, caller.org.id, agent.id)
        key = keys.issue(connection, "key", caller.org.id, agent.id)
    return AgentWithKey(key=key, **agent.model_dump())


def revoke_key(caller: Caller, id: str) -> None:
    with _keys_of(caller, id, "revoke a key", "key.revoked") as (agent, connection):
        keys.revoke_all(connection, caller.org.id, agent.id)


def invite(caller: Caller, id: str, server: str) -> Invitation:
    with _keys_of(caller, id, "make a sign-in link", "agent.invited") as (agent, connection):
        if agent.kind != "person":
            raise Invalid(f"Only people sign in, and {agent.name} is not a person.")
        _must_be_active(agent)
        token = keys.issue(connection, "link", caller.org.id, agent.id)
    url = f"{caller.settings.public_url or server}/login?token={token}"
    return Invitation(url=url, expires_at=now() + keys.LIFETIMES["link"])


def _must_be_active(agent: Agent) -> None:
    if not agent.active:
        raise Conflict(f"{agent.name} is deactivated. Activate them first.")


def _managed(tx: Tx, caller: Caller, id: str, to: str) -> Agent:
    agent = named(tx, id)
    caller.must_be_admin(to)
    if agent.instance_admin and not caller.agent.instance_admin:
        raise Forbidden(f"{agent.name} is an instance admin, so only another may {to} for them.")
    return agent


@contextmanager
def _keys_of(caller: Caller, id: str, to: str, event: str) -> Iterator[tuple[Agent, sa.Connection]]:
    """Changes an agent's keys, and logs who asked: a key lets its holder act as that agent."""
    with caller.tenant.read() as tx:
        agent = _managed(tx, caller, id, to)
    if agent.kind == "model":
        raise Invalid(f"{agent.name} is a model seat, which has no key.")
    with caller.directory.database.transaction() as connection:
        yield agent, connection
    # Only now, since open streams check their key again when they see this.
    with caller.tenant.write() as tx:
        tx.emit(event, agent.id, by=caller.agent.id)
        audit_log.record(tx, caller, event, agent.name)


def _must_leave_an_admin(tx: Tx, leaving: Agent) -> None:
    if leaving.id == OWNER:
        raise Conflict("The owner stands for whoever holds the data folder, and stays an admin.")
    others = sa.select(agents.c.id).where(
        agents.c.role == "admin", agents.c.active, agents.c.id != leaving.id
    )
    if leaving.role == "admin" and leaving.active and not tx.execute(others).first():
        raise Conflict(f"{leaving.name} is the last admin. Make another admin first.")
