"""Who sees a deliberation: all who see its project, and with no project its author alone.

Everyone sees a project, unless it is private. A role gives no sight, so an admin reads no more
than a viewer.
"""

from collections.abc import Collection

import sqlalchemy as sa

from unswayed.orgs.resources import MCP_AGENT, OWNER, Agent
from unswayed.orgs.tables import agents, members, projects
from unswayed.runs.resources import Ownership
from unswayed.runs.tables import runs
from unswayed.store.tenant import Tx


def own_ids(reader: Agent) -> list[str]:
    """The authors whose work is the reader's own. MCP with no key works for the folder's holder."""
    return [OWNER, MCP_AGENT] if reader.id == OWNER else [reader.id]


def is_author(reader: Agent, of: Ownership) -> bool:
    return of.created_by in own_ids(reader)


def is_open_to(agent: str | sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
    """Whether the agent with this id sees a project, as a condition on the table of projects."""
    is_in = (members.c.project_id == projects.c.id, members.c.agent_id == agent)
    return ~projects.c.private | sa.exists().where(*is_in).correlate_except(members)


def may_see(tx: Tx, reader: Agent, of: Ownership) -> bool:
    if of.project_id is None:
        return is_author(reader, of)
    return tx.execute(_IS_OPEN, {"project": of.project_id, "reader": reader.id}).first() is not None


def seen_by(reader: Agent) -> sa.ColumnElement[bool]:
    """`may_see`, as a condition on the table of runs."""
    is_own = runs.c.project_id.is_(None) & runs.c.created_by.in_(own_ids(reader))
    return runs.c.project_id.in_(sa.select(projects.c.id).where(is_open_to(reader.id))) | is_own


def outsiders(tx: Tx, project_ids: Collection[str]) -> set[tuple[str, str]]:
    """Each of these projects with each agent who does not see it, by their ids."""
    pairs = sa.select(projects.c.id, agents.c.id).join_from(projects, agents, sa.true())
    query = pairs.where(
        projects.c.id.in_(project_ids), projects.c.private, ~is_open_to(agents.c.id)
    )
    return {(project, agent) for project, agent in tx.execute(query)} if project_ids else set()


def is_private(tx: Tx, project_id: str) -> bool:
    return bool(tx.execute(sa.select(projects.c.private).filter_by(id=project_id)).scalar())


_IS_OPEN = sa.select(projects.c.id).where(
    projects.c.id == sa.bindparam("project"), is_open_to(sa.bindparam("reader"))
)
