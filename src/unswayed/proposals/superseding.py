"""A decision is replaced once a proposal that names it is approved."""

from collections.abc import Collection

import sqlalchemy as sa

from unswayed.errors import Invalid
from unswayed.orgs.resources import Agent
from unswayed.proposals import storage
from unswayed.proposals.tables import proposals
from unswayed.store.tenant import Tx


def successors(tx: Tx, ids: Collection[str]) -> dict[str, str]:
    """For each of these that is superseded, the proposal that was approved last in its place."""
    query = (
        sa.select(proposals.c.supersedes, proposals.c.id)
        .where(proposals.c.supersedes.in_(ids), proposals.c.resolution == "approved")
        .order_by(proposals.c.resolved_at)
    )
    return {row.supersedes: row.id for row in tx.execute(query)}


def check(tx: Tx, author: Agent, id: str, project_id: str) -> None:
    old = storage.load_seen(tx, author, id)
    if old is None:
        cause = f"There is no proposal {id!r} to supersede."
    elif old.project_id != project_id:
        cause = f"“{old.title}” is in another project, and only its own can supersede it."
    elif not old.is_decided:
        stands = "was withdrawn" if old.resolution == "withdrawn" else "is unresolved"
        stands = "is a backtest" if old.backtest else stands
        cause = f"“{old.title}” {stands}, so it is no decision to supersede."
    elif successor := successors(tx, [id]).get(id):
        cause = f"“{old.title}” is already superseded by {successor}. Supersede that one."
    else:
        return
    raise Invalid(cause, field="supersedes")
