import itertools

import pytest
import sqlalchemy as sa

from unswayed.orgs.resources import MCP_AGENT, OWNER, Agent
from unswayed.runs import visibility
from unswayed.runs.resources import Ownership
from unswayed.store.tenant import Tx

AGENTS = ["ana", "ben", OWNER, MCP_AGENT]


def agent(id, role="member"):
    return Agent.model_construct(id=id, role=role)


@pytest.fixture
def tx():
    """Ana alone is in the private project `hiring`."""
    engine = sa.create_engine("sqlite://")
    with engine.begin() as connection:
        for statement in (
            "CREATE TABLE runs (created_by, project_id)",
            "CREATE TABLE projects AS SELECT 'default' id, 0 private UNION SELECT 'hiring', 1",
            "CREATE TABLE project_members AS SELECT 'hiring' project_id, 'ana' agent_id",
        ):
            connection.exec_driver_sql(statement)
        yield Tx(connection)
    engine.dispose()


def readers(tx, author, project, role="member"):
    of = Ownership(created_by=author, project_id=project)
    return [id for id in AGENTS if visibility.may_see(tx, agent(id, role), of)]


@pytest.mark.parametrize("role", ["viewer", "member", "admin"])
def test_no_role_gives_sight(tx, role):
    assert readers(tx, "ana", None, role) == readers(tx, "ben", "hiring", role) == ["ana"]
    assert readers(tx, "ana", "default", role) == AGENTS


def test_the_folders_holder_sees_what_keyless_mcp_asked_and_not_the_reverse(tx):
    assert readers(tx, MCP_AGENT, None) == [OWNER, MCP_AGENT]
    assert readers(tx, OWNER, None) == [OWNER]


def test_the_query_selects_what_the_rule_allows(tx):
    rows = list(itertools.product(AGENTS, [None, "default", "hiring"]))
    for by, project in rows:
        tx.execute(sa.text("INSERT INTO runs VALUES (:by, :in)"), {"by": by, "in": project})
    query = sa.select(*visibility.runs.c["created_by", "project_id"])
    for id in AGENTS:
        selected = set(tx.execute(query.where(visibility.seen_by(agent(id)))))
        assert selected == {row for row in rows if id in readers(tx, *row)}
