"""Which agents still have a way in."""

import sqlalchemy as sa

from unswayed.orgs.callers import Caller
from unswayed.orgs.resources import MCP_AGENT, OWNER
from unswayed.orgs.tables import agents, can_sign_on, keys
from unswayed.store.stamps import now


def key_holders(caller: Caller) -> set[str]:
    """The agents with a key, a link or a sign-in that works, and those who need none."""
    works = sa.or_(keys.c.expires_at.is_(None), keys.c.expires_at >= now())
    query = sa.select(keys.c.agent_id).where(keys.c.org_id == caller.org.id, works).distinct()
    with caller.directory.database.snapshot() as connection:
        found = {OWNER, MCP_AGENT, caller.agent.id, *connection.execute(query).scalars()}
    if caller.directory.settings.oidc_issuer:
        with caller.tenant.read() as tx:
            found.update(tx.execute(sa.select(agents.c.id).where(can_sign_on)).scalars())
    return found
