"""Which of a file's keys and instance admins an import brings.

A file knows nothing of what was revoked after its export, so an instance in use takes none.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from unswayed.orgs.resources import OWNER
from unswayed.orgs.service import DEFAULT
from unswayed.orgs.tables import agents, can_sign_on, keys
from unswayed.store.tenant import Tx

Keys = Sequence[Mapping[Any, Any]]


def withhold(tx: Tx, org: str, held: Keys) -> list[str]:
    """Makes the file's instance admins plain admins, and says what did not come."""
    # In `default` the owner stands for the holder of this data folder, whoever wrote the file.
    theirs = agents.c.id != OWNER if org == DEFAULT else sa.true()
    demotion = agents.update().where(agents.c.instance_admin, theirs).values(instance_admin=False)
    notices = []
    if held:
        notices.append(
            "This instance is in use, so no key or sign-in was imported. "
            f"Give new ones with `unswayed agent key NAME --org {org}`."
        )
    # No account of the provider has this identity, so an address alone lets nobody in.
    unlinked = agents.update().where(can_sign_on).values(identity="withheld-" + agents.c.id)
    if tx.execute(unlinked).rowcount:
        notices.append(
            "Single sign-on lets none of its people in until an admin removes their address and "
            "sets it again."
        )
    if names := sorted(tx.execute(demotion.returning(agents.c.name)).scalars()):
        notices.append(f"These are admins of {org} only, not of the instance: {', '.join(names)}.")
    return notices


def bring(tx: Tx, connection: sa.Connection, org: str, held: Keys) -> list[str]:
    """Registers the keys, and says which stay elsewhere and who is an instance admin."""
    taken, notices = 0, []
    for key in held:
        if key["agent_id"] == OWNER and key["kind"] != "key":
            continue  # A server's old log holds such a link, and its holder can make a new one.
        opens = connection.execute(sa.select(keys.c.org_id).where(keys.c.hash == key["hash"]))
        if (other := opens.scalar()) is None:
            connection.execute(keys.insert(), {**key, "org_id": org})
        taken += other not in (None, org)
    if taken:
        notices.append(
            f"Keys that already open another organisation here stay with that one ({taken}). "
            "Give these agents new keys."
        )
    query = sa.select(agents.c.name).where(agents.c.instance_admin).order_by(agents.c.id)
    if names := tx.execute(query).scalars().all():
        notices.append(f"These may manage every organisation here: {', '.join(names)}.")
    return notices
