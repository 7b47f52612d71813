"""Organisations, which instance admins manage."""

from dataclasses import replace

import sqlalchemy as sa

from unswayed.errors import Conflict, Forbidden, Invalid, NotFound, Unauthorized
from unswayed.models import names
from unswayed.orgs import agents, allowance, audit_log, spend
from unswayed.orgs.callers import Caller, Directory
from unswayed.orgs.resources import MCP_AGENT, OWNER, NewAgent, NewOrg, Org, OrgChange, OrgWithSpend
from unswayed.orgs.tables import orgs
from unswayed.store.paging import Page, Paging
from unswayed.store.stamps import now

DEFAULT = "default"
_ITS_OWN = {"default_models", "sign_on"}
_FIND = sa.select(orgs).where(orgs.c.id == sa.bindparam("id"))


def find(directory: Directory, id: str) -> Org:
    with directory.database.snapshot() as connection:
        row = connection.execute(_FIND, {"id": id}).mappings().first()
    if row is None:
        raise NotFound(f"There is no organisation {id!r}.")
    return Org(**row)


def every(directory: Directory) -> list[Org]:
    with directory.database.snapshot() as connection:
        rows = connection.execute(sa.select(orgs).order_by(orgs.c.id)).mappings()
        return [Org(**row) for row in rows]


def owner(directory: Directory) -> Caller:
    """The holder of the data folder."""
    new = NewAgent(name="owner", kind="person", role="admin", instance_admin=True)
    return _keyless(directory, OWNER, new)


def mcp_agent(directory: Directory) -> Caller:
    """An MCP client on the data folder that has no key: a program, and so never the owner."""
    caller = _keyless(directory, MCP_AGENT, NewAgent(name="MCP agent", kind="external"))
    if not caller.agent.active:
        raise Unauthorized(f"{caller.agent.name} is deactivated. Ask an admin for a key.")
    # As with a key made just now, an opinion that was cast with this agent's key stays sealed.
    return replace(caller, since=now())


def _keyless(directory: Directory, id: str, new: NewAgent) -> Caller:
    """Finds the agent in `default`, and adds it on its first use."""
    tenant = directory.tenant(DEFAULT)
    with tenant.read() as tx:
        agent = agents.by_id(tx, [id]).get(id)
    if agent is None:
        with tenant.write() as tx:
            new.name = agents.free_name(tx, new.name)
            agent = agents.by_id(tx, [id]).get(id) or agents.insert(tx, id, new)
    return Caller(agent, find(directory, DEFAULT), directory)


def visiting(caller: Caller, org: str | None) -> Caller:
    """An instance admin at work on another organisation's roster."""
    if org is None or org == caller.org.id:
        return caller
    caller.must_be_instance_admin("manage another organisation")
    return replace(caller, org=find(caller.directory, org))


def own(caller: Caller) -> OrgWithSpend:
    caller.must_be_admin("see the organisation's spend")
    return _with_spend(caller.directory, caller.org)


def listing(caller: Caller, paging: Paging) -> Page[OrgWithSpend]:
    caller.must_be_instance_admin("list organisations")
    with caller.directory.database.snapshot() as connection:
        rows = connection.execute(paging.of(sa.select(orgs), orgs.c.id, newest_first=False))
        found = [Org(**row) for row in rows.mappings()]
    return paging.page([_with_spend(caller.directory, org) for org in found])


def add(caller: Caller, new: NewOrg) -> OrgWithSpend:
    caller.must_be_instance_admin("add an organisation")
    org = Org(created_at=now(), **new.model_dump())
    _check_allowed(caller, new)
    _check_panel(caller, org)
    caller.directory.tenant(org.id)
    try:
        with caller.directory.database.transaction() as connection:
            connection.execute(orgs.insert().values(org.model_dump()))
    except sa.exc.IntegrityError:
        raise Conflict(f"The organisation {org.id!r} exists already.", field="id") from None
    _log(caller, "org.added", org.id, audit_log.changes({}, new.model_dump(exclude={"id"})))
    return _with_spend(caller.directory, org)


def change(caller: Caller, id: str, change: OrgChange) -> OrgWithSpend:
    """Its own admins set its default panel and who joins. The limits are for instance admins."""
    values = change.model_dump(include=change.model_fields_set)
    if not (caller.is_admin and id == caller.org.id and values and values.keys() <= _ITS_OWN):
        caller.must_be_instance_admin("change an organisation")
    before = find(caller.directory, id).model_dump()
    org = Org(**before | values)
    _check_allowed(caller, change)
    if "default_models" in values:
        _check_panel(caller, org)
    elif org.default_models and org.allowed_models is not None:
        kept = [model for model in org.default_models if model in org.allowed_models]
        values["default_models"] = kept or None
    if values:
        with caller.directory.database.transaction() as connection:
            connection.execute(orgs.update().where(orgs.c.id == id).values(values))
        _log(caller, "org.changed", id, audit_log.changes(before, values))
    return _with_spend(caller.directory, find(caller.directory, id))


def _log(caller: Caller, action: str, org: str, detail: str) -> None:
    with caller.directory.tenant(org).write() as tx:
        audit_log.record(tx, caller, action, org, detail)


def _check_allowed(caller: Caller, change: OrgChange) -> None:
    for model in change.allowed_models or ():
        try:
            names.check_form(model, caller.settings)
        except Invalid as error:
            raise Invalid(error.detail, field="allowed_models") from None


def _check_panel(caller: Caller, org: Org) -> None:
    # Without the new panel, which would vouch for its own local models.
    asker = replace(caller, org=org.model_copy(update={"default_models": None}))
    for model in org.default_models or ():
        try:
            allowance.check_name(asker, model)
        except (Forbidden, Invalid) as error:
            raise Invalid(error.detail, field="default_models") from None


def _with_spend(directory: Directory, org: Org) -> OrgWithSpend:
    with directory.tenant(org.id).read() as tx:
        # Whole cents, since a finer figure would give away the length of a sealed opinion.
        return OrgWithSpend(spend=round(spend.this_month(tx), 2), **org.model_dump())
