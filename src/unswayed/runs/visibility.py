"""Who sees a deliberation: everyone if it is in a project, and otherwise its author alone.

A role gives no sight, so an admin reads no more than a viewer.
"""

import sqlalchemy as sa

from unswayed.orgs.resources import MCP_AGENT, OWNER, Agent
from unswayed.runs.resources import Ownership
from unswayed.runs.tables import runs


def own_ids(reader: Agent) -> list[str]:
    """The authors whose work is the reader's own. MCP with no key works for the folder's holder."""
    return [OWNER, MCP_AGENT] if reader.id == OWNER else [reader.id]


def is_author(reader: Agent, of: Ownership) -> bool:
    return of.created_by in own_ids(reader)


def may_see(reader: Agent, of: Ownership) -> bool:
    return of.project_id is not None or is_author(reader, of)


def seen_by(reader: Agent) -> sa.ColumnElement[bool]:
    """`may_see`, as a condition on the table of runs."""
    return runs.c.project_id.is_not(None) | runs.c.created_by.in_(own_ids(reader))
