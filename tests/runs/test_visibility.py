import itertools

import pytest
import sqlalchemy as sa

from unswayed.orgs.resources import MCP_AGENT, OWNER, Agent
from unswayed.runs import visibility
from unswayed.runs.resources import Ownership

AGENTS = ["ana", "ben", OWNER, MCP_AGENT]


def agent(id, role="member"):
    return Agent.model_construct(id=id, role=role)


@pytest.mark.parametrize("role", ["viewer", "member", "admin"])
def test_what_is_in_no_project_is_its_authors_alone_whatever_the_role(role):
    private, shared = (Ownership(created_by="ana", project_id=id) for id in (None, "default"))
    assert visibility.may_see(agent("ana", role), private)
    assert not visibility.may_see(agent("ben", role), private)
    assert not visibility.may_see(agent(OWNER, role), private)
    assert visibility.may_see(agent("ben", role), shared)


def test_the_folders_holder_sees_what_keyless_mcp_asked_and_not_the_reverse():
    assert visibility.may_see(agent(OWNER), Ownership(created_by=MCP_AGENT, project_id=None))
    assert not visibility.may_see(agent(MCP_AGENT), Ownership(created_by=OWNER, project_id=None))


def test_the_query_selects_what_the_rule_allows():
    rows = list(itertools.product(AGENTS, [None, "default"]))
    engine = sa.create_engine("sqlite://")
    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE runs (created_by, project_id)")
        connection.exec_driver_sql("INSERT INTO runs VALUES (?, ?)", rows)
        for reader in map(agent, AGENTS):
            query = sa.select(*visibility.runs.c["created_by", "project_id"])
            assert set(connection.execute(query.where(visibility.seen_by(reader)))) == {
                (by, project)
                for by, project in rows
                if visibility.may_see(reader, Ownership(created_by=by, project_id=project))
            }
    engine.dispose()
