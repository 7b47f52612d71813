"""Nobody is the owner by accident, and access that was ended stays ended."""

import asyncio
import os
import subprocess
import sys

import pytest
import sqlalchemy as sa

import unswayed
from tests.compatibility import sample
from tests.faults.forks import Server
from tests.mcp.agents import over_stdio
from tests.pages.readers import SCRIPTED, sign_in, stranger
from tests.proposals.scripts import opinion
from tests.proposals.teams import refused
from tests.servers import MODEL
from unswayed import AsyncClient, Client, errors
from unswayed.orgs import keys
from unswayed.orgs.tables import agents

BLANKS = ["", " ", "\t\n"]


def deactivate(id):
    """In the store alone, as every release has done it."""
    with sample.opened(dict(os.environ)) as instance, instance.tenant("default").write() as tx:
        tx.execute(sa.update(agents).filter_by(id=id).values(active=False))


def signs_in(url, link):
    """The cookie that the link gives, if it works."""
    sent = stranger(url).post("/login", data={"token": link.partition("token=")[2]})
    return sent.cookies.get("unswayed")


@pytest.mark.parametrize("blank", BLANKS)
def test_an_empty_key_is_an_error_in_python(model, monkeypatch, blank):
    for kind in (Client, AsyncClient):
        with pytest.raises(errors.Unauthorized, match="key is empty"):
            kind(key=blank)
    monkeypatch.setenv("UNSWAYED_KEY", blank)
    for use in (Client, lambda: unswayed.review("Cache prices.")):
        with pytest.raises(errors.Unauthorized, match="UNSWAYED_KEY is empty"):
            use()


@pytest.mark.parametrize("blank", BLANKS)
@pytest.mark.parametrize("command", ["list agents", "export -", "import -", "doctor"])
def test_an_empty_key_is_an_error_in_every_command(cli, home, monkeypatch, blank, command):
    monkeypatch.setenv("UNSWAYED_KEY", blank)
    ended = cli(*command.split())
    assert ended.exit_code == 1 and "UNSWAYED_KEY is empty" in ended.output
    assert not home.exists()


def test_an_empty_key_stops_the_mcp_server(model):
    command, env = [sys.executable, "-m", "unswayed", "mcp"], os.environ | {"UNSWAYED_KEY": ""}
    ended = subprocess.run(command, env=env, input="", capture_output=True, text=True)
    assert ended.returncode == 1 and "UNSWAYED_KEY is empty" in ended.stderr


def test_a_key_that_is_given_wins_over_an_empty_variable(client, monkeypatch):
    key = client.add_agent("PM", "external").key
    monkeypatch.setenv("UNSWAYED_KEY", "")
    with Client(key=key) as pm:
        assert pm.me().name == "PM"


@pytest.mark.anyio
async def test_mcp_with_no_key_is_an_outside_agent_and_reads_no_sealed_vote(client):
    ana, _ = client.add_agent("Ana", "person"), client.add_agent("MCP agent", "external")
    owners = client.propose("Owner's", "Text.", voters=["owner", "Ana"])
    others = client.propose("Others'", "Text.", voters=["Ana", "MCP agent"])
    client.vote(owners, **opinion())
    with Client(key=ana.key) as voter:
        voter.vote(others, **opinion())

    async with over_stdio(dict(os.environ)) as agent:
        read = await agent.read_all(owners.id)
        await agent.ok("escalate", proposal_id=others.id)
        escalated = await agent.read_all(others.id)
        mine = await agent.ok("propose", title="Mine", description="Text.", voters=["owner", "Ana"])
        made = client.get_proposal(mine["id"])
        [itself] = [one for one in client.list_agents() if one.id == made.created_by]
        its = client.propose("Its own", "Text.", voters=[itself.id, "Ana"])
        with Client(key=client.renew_key(itself.id).key) as voter:
            voter.vote(its, **opinion())
        keyed = await agent.read_all(its.id)
        await asyncio.to_thread(deactivate, itself.id)
        deactivated = await agent.refused("inbox")

    for text, voter in ((read, "owner"), (escalated, "Ana"), (keyed, itself.name)):
        assert f"Submitted: {voter}." in text and opinion()["reasoning"] not in text
    assert (itself.name, itself.kind, itself.role) == ("MCP agent 2", "external", "member")
    assert made.project_id == "default" and "deactivated" in deactivated


@pytest.mark.anyio
async def test_mcp_with_no_key_works_in_default_and_its_stopped_work_waits_for_the_owner(client):
    async with over_stdio(dict(os.environ)) as agent:
        council = (await agent.ok("council", question="Which queue?"))["id"]
        debate = (await agent.ok("debate", topic="Which queue?"))["id"]

    assert [client.get_run(id).project_id for id in (council, debate)] == ["default"] * 2
    assert [run.id for run in client.stopped_runs()] == [debate, council]


def test_activation_brings_back_no_key_sign_in_or_link(org):
    ana = org.add("Ana")
    path, browser = f"/api/agents/{ana.id}", stranger(ana.base_url)
    browser.cookies["unswayed"] = sign_in(ana)
    link = org.admin.ok("POST", f"{path}/invite")["url"]
    org.admin.ok("PATCH", path, active=True, role="admin")
    assert browser.get("/").status_code == ana.get("/api/me").status_code == 200

    org.admin.ok("PATCH", path, active=False)
    refused(ana.get("/api/me"), 401, "deactivated")
    refused(org.admin.post(f"{path}/key"), 409, "Activate them first")
    org.admin.ok("PATCH", path, active=True)

    assert not ana.get("/api/me").is_success
    assert not browser.get("/", headers=SCRIPTED).is_success
    assert not signs_in(org.server.url, link)
    assert signs_in(org.server.url, org.admin.ok("POST", f"{path}/invite")["url"])


def test_one_who_was_stored_as_deactivated_gets_no_key_back(client):
    ana = client.add_agent("Ana", "person")
    deactivate(ana.id)
    with Server(dict(os.environ)) as server:
        server.root.ok("PATCH", f"/api/agents/{ana.id}", active=True)
    with Client(key=ana.key) as old, pytest.raises(errors.Unauthorized):
        old.me()


def test_a_spent_budget_does_not_stop_the_roster(server):
    org = server.org(monthly_budget=0)
    assert org.admin.ok("POST", "/api/agents", name="Seat", kind="model", model=MODEL)["model"]


def test_each_printed_link_ends_the_last_and_none_follows_the_owners_sign_in(model):
    with Server(dict(os.environ)) as server:
        first = server.owner_link
        server.stop()
        server.start()
        assert not signs_in(server.url, first)
        cookie = signs_in(server.url, server.owner_link)
        owner = stranger(server.url, cookies={"unswayed": cookie})
        assert owner.post("/logout", headers={"Origin": server.url}).status_code == 303
        with Client() as holder:
            asked_for = holder.invite("owner").url
        server.stop()
        server.start()

        assert server.log.count("token=") == 2
        assert f"UNSWAYED_PUBLIC_URL={server.url} unswayed agent invite owner" in server.log
        assert signs_in(server.url, asked_for)


def test_a_stored_sign_in_of_the_owner_ends_the_links_in_old_logs(client):
    printed = client.invite("owner").url
    with sample.opened(dict(os.environ)) as instance, instance.database.transaction() as connection:
        keys.issue(connection, "browser", "default", "owner")
    with Server(dict(os.environ)) as server:
        assert server.owner_link is None and not signs_in(server.url, printed)
